/// MIR, registers and passes as the panels show them: coloured by bank, explained by tooltips, and
/// tied to the one selection.
#pragma once

#include "analysis/tokens.h"
#include "gui/state/app.h"
#include "gui/widgets/theme.h"

namespace mirscope::gui {

ImU32 regColour(const Listing &listing, Reg reg);
ImU32 tokenColour(const Listing &listing, const Token &token);

/// One row of a listing, compact or exact as the user chose. Returns what a click on it would
/// select, in the frame of that click: pass it to `Navigation::select` or `go`.
std::optional<Selection> mirText(const App &app, const Listing &listing, Row row);
/// The same for an instruction of any pass. Virtual registers whose class it does not name are
/// drawn without a bank's colour.
std::optional<Selection> mirText(const App &app, const Instr &instr);

/// A register's name, which a click selects.
void regLink(App &app, const Listing &listing, Reg reg);
/// A pass's label, which a click goes to, with `selection` if there is one.
void passLink(App &app, const Position &position, const std::optional<Selection> &selection = {});

/// `off`, `on`, or `run 2`.
std::string runName(const Trace &trace, RunIndex run);

} // namespace mirscope::gui
