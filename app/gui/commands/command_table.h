/// The commands that belong to no panel, one file for each kind.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

void addFileCommands(App &app);
void addStepCommands(App &app);
void addViewCommands(App &app);

/// Opens a file with the flags of its RUN line, and with the `llc` that the user has chosen.
void openFile(App &app, const std::filesystem::path &file);
/// Opens a fix's sample, off beside on.
void openFix(App &app, std::string_view name);

/// These keep to the same pass, where the other function or run has it.
void goToFunction(App &app, FunctionIndex function);
void goToRun(App &app, RunIndex run);

/// Whether the pass list shows this pass while unchanged ones are hidden.
bool isNotable(const PassRun &pass);

} // namespace mirscope::gui
