#pragma once

#include <string>
#include <string_view>

namespace moviola {

// All that the runner prints passes through here, since names, labels and paths come from other people's
// files, and a terminal obeys the control characters among them.

/// With control characters, and bytes that are not UTF-8, spelt out as in `\x1b`. Those in `kept` stay.
std::string escape_controls(std::string_view text, std::string_view kept = "\n\t");

/// Words for a reader, to standard output.
void print_text(std::string_view text);
/// One line of them, whatever they hold.
void print_line(std::string_view text);
/// Such as CSV: byte for byte, unless standard output is a terminal.
void print_data(std::string_view bytes);

/// A line for a reader, to standard error.
void print_message(std::string_view text);

/// Writes over the last line of standard error, which is a terminal. Whatever else is printed there erases it
/// first. Any thread may call it.
void show_status(std::string_view line);
void erase_status();

/// Makes spdlog write its messages, escaped and with nothing added, to standard error.
void log_to_standard_error();

}  // namespace moviola
