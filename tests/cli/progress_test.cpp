#include <gmock/gmock.h>

#include "cli/console/progress_line.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

TEST(Progress, SaysHowLongItHasTakenAndWhatIsLeft) {
  using Stage = RunProgress::Stage;
  EXPECT_EQ(progress_text({Stage::training, 0, 1}, 130), "0 of 1 runs in 2 min");
  EXPECT_EQ(progress_text({Stage::training, 1, 400}, 30), "1 of 400 runs in 30 s, about 3.3 h left");
  EXPECT_EQ(progress_text({Stage::training, 100, 400}, 2),
            "100 of 400 runs in 2 s, 50 a second, about 6 s left");
  EXPECT_EQ(progress_text({Stage::refitting, 1, 3}, 4), "refitting model 2 of 3, for 4 s, about 8 s left");
  EXPECT_EQ(progress_text({Stage::summarising}, 9), "summarising, for 9 s");
}

// The program that the model runs does not answer until the terminal has shown a sign of life.
TEST(Progress, ShowsWorkThatReportsNothingAndIsErasedBeforeAMessage) {
  const Workspace workspace;
  workspace.write("t.csv", "x,y\n1,2\n2,3\n4,1\n5,5\n7,2\n");
  workspace.write("wait.sh", "until [ -e seen ]; do sleep 0.05; done\n");
  workspace.write(
      "s.yaml", "dataset: {path: t.csv, target: y}\nmodel: {type: command, run: [sh, wait.sh], timeout: 60}");
  workspace.write("watch.py", R"(import os, pty
def read(terminal):
    words = os.read(terminal, 4096)
    if b", for " in words:
        open("seen", "w").close()
    return words
pty.spawn(["runner", "s.yaml", "--allow-commands"], read)
)");
  const std::string screen = workspace.shell("python3 watch.py").out;
  EXPECT_THAT(screen, testing::ContainsRegex(
                          "\rreading and checking the data, for [0-9]+ s\x1b\\[K\r\x1b\\[K[^\r]*wait.sh"));
}

}  // namespace
}  // namespace moviola::test
