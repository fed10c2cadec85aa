/// Gets MIR or IR back from what a report, a mail, a review or an editor put around it.
///
///   ```llvm           > ---             @@ -0,0 +1,2 @@       1  ---
///   ---               > name: f         +---                  2  name: f
///   ```                                 +name: f
///
/// Every line keeps its number, so that an error names the right one.
#pragma once

#include <string>

namespace mirscope {

/// Takes lines that end in a newline, and leaves other text as it is. Throws a `UserError` where
/// the code is in several blocks, or is a diff that holds only part of it.
std::string unwrapPaste(std::string text, const std::string &name);

} // namespace mirscope
