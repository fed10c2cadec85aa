/// The JSON of the views that an export repeats for every pass.
#pragma once

#include "report/view.h"
#include "support/json_writer.h"

namespace mirscope::report {

void writeMir(const Subject &subject, JsonWriter &out);
void writeSteps(const Subject &subject, JsonWriter &out);
void writeIntervals(const Subject &subject, JsonWriter &out);
void writePressure(const Subject &subject, JsonWriter &out);
void writeExec(const Subject &subject, JsonWriter &out);
void writeCopies(const Subject &subject, JsonWriter &out);
void writeInserted(const Subject &subject, JsonWriter &out);

} // namespace mirscope::report
