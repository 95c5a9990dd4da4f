#include "report/drawing/pdf.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.hpp"

namespace moviola {
namespace {

using ScratchFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void convert_svg(std::FILE* svg, std::FILE* pdf) {
  std::string program = "rsvg-convert";
  std::string format = "--format=pdf";
  const std::array<char*, 3> arguments{program.data(), format.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(svg), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(pdf), STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw OutputError(fmt::format("cannot start {}, which makes the PDF figures: {}; install librsvg2-bin",
                                  program, std::generic_category().message(error)));
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    throw OutputError(program + " could not make a PDF");
}

}  // namespace

std::string pdf_of_svg(std::string_view svg) {
  const ScratchFile in(std::tmpfile(), &std::fclose);
  const ScratchFile out(std::tmpfile(), &std::fclose);
  if (!in || !out || std::fwrite(svg.data(), 1, svg.size(), in.get()) != svg.size() ||
      std::fseek(in.get(), 0, SEEK_SET) != 0) {
    throw OutputError("cannot write a temporary file: " + std::generic_category().message(errno));
  }
  convert_svg(in.get(), out.get());
  std::fseek(out.get(), 0, SEEK_END);
  std::string pdf(std::ftell(out.get()), '\0');
  std::rewind(out.get());
  pdf.resize(std::fread(pdf.data(), 1, pdf.size(), out.get()));
  return pdf;
}

}  // namespace moviola
