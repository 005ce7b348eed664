#pragma once

#include <string>
#include <string_view>

/// Names from users' files, made safe for each format: they stay text, whatever they hold.
/// Bytes that are not UTF-8 become U+FFFD.
namespace prm {

/// Quoted, with an apostrophe wherever a spreadsheet could take what follows for a formula.
std::string csv_text(std::string_view name);
/// For an element's content. Characters that XML forbids become U+FFFD.
std::string xml_text(std::string_view name);
/// One unit per character, as readers of MAT files assume, so none beyond U+FFFF.
std::u16string matlab_text(std::string_view name);

}  // namespace prm
