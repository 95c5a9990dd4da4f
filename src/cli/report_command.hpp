#pragma once

#include <string>
#include <vector>

namespace moviola {

/// Rebuilds a report from stored results. `cell` counts from 1, and 0 is the best. By default the report of
/// one folder replaces its report.html, and that of several is comparison.html. Given a folder for
/// `figures`, it writes each chart there, and a page only if `out` names one.
void report_command(const std::vector<std::string>& folders, std::size_t cell, const std::string& out,
                    const std::string& figures);

}  // namespace moviola
