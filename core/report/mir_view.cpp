#include "report/rows.h"
#include "report/written_views.h"

namespace mirscope::report {

std::string mirText(const Subject &subject) {
  const PassRun &pass = subject.view.pass();
  std::string out;
  for (const AssemblyLine &line : pass.details->assembly)
    out += line.text + '\n';
  if (!out.empty())
    return out;
  return !pass.mir && pass.ir ? pass.ir->text : printBody(subject.view.after().snapshot(), true);
}

void writeMir(const Subject &subject, JsonWriter &out) {
  const Listing &listing = subject.view.after();
  out.object([&] {
    writePlace(out, subject).field("text", mirText(subject)).key("rows").list([&] {
      for (Row row{}; row < listing.end(); ++row)
        out.object([&] { writeRow(out, listing, row); });
    });
  });
}

} // namespace mirscope::report
