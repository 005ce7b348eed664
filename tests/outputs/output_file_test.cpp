#include "io/files/output_file.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <future>
#include <iterator>
#include <random>

#include "io/files/file_stretch.hpp"
#include "tests/outputs/faults.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

void write_whole(const fs::path& target, std::string_view bytes, const Monitor& monitor = {}) {
  OutputFile output(target);
  output.append(bytes);
  output.commit(monitor);
}

TEST(OutputFile, AppearsOnlyOnCommit) {
  const Scratch folder;
  const fs::path target = folder.write("out", "old");
  const std::string large(3 << 20, 'x');
  OutputFile output(target);
  output.append(large);
  output.append("end");
  EXPECT_EQ(contents_of(target), "old");
  EXPECT_TRUE(is_temporary_output(output.temporary()));
  EXPECT_FALSE(is_temporary_output(target));
  output.commit();
  EXPECT_TRUE(contents_of(target) == large + "end");
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
}

TEST(OutputFile, CancellingOrAFullDiskLeavesTheOldFileAlone) {
  const Scratch folder;
  const fs::path target = folder.write("out", "old");
  const std::atomic<bool> cancel = true;
  message_of(Failure::kCancelled, [&] { write_whole(target, "new", {&cancel}); });
  EXPECT_THAT(message_of(Failure::kRuntime,
                         [&] {
                           const FileSizeLimit limit(2);
                           write_whole(target, "new");
                         }),
              HasSubstr(target.string() + ": cannot write"));
  EXPECT_EQ(contents_of(target), "old");
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
}

TEST(FileStretch, FillsItsPlaceHoweverTheBytesCome) {
  const Scratch folder;
  std::string expected(23'000'001, 0);
  std::ranges::generate(expected, std::minstd_rand());
  const std::span bytes = std::as_bytes(std::span(expected));
  const std::size_t ends[] = {0, 77, 20'000'123, 20'000'200, bytes.size()};
  OutputFile output(folder / "out");
  std::vector<FileStretch> stretches;
  stretches.reserve(4);
  for (int i = 0; i < 4; ++i) stretches.emplace_back(output, ends[i], ends[i + 1] - ends[i]);
  for (std::size_t size = 1; stretches[1].bytes_left() > 0; size = 3 * size % 5'000'011) {
    for (int i = 0; i < 4; ++i) {
      const std::size_t left = stretches[i].bytes_left();
      stretches[i].append(bytes.subspan(ends[i + 1] - left, std::min(size, left)));
    }
  }
  output.commit();
  EXPECT_TRUE(contents_of(folder / "out") == expected);
}

TEST(FileStretch, ThatDoesNotFitFailsTheCommit) {
  const Scratch folder;
  const std::vector<std::byte> bytes(2 * OutputFile::Piece::kBytes);
  const auto write = [&] {
    const FileSizeLimit limit(3'000'001);
    OutputFile output(folder / "out");
    FileStretch(output, 0, bytes.size()).append(bytes);
    output.commit();
  };
  EXPECT_THAT(message_of(Failure::kRuntime, write), HasSubstr("ulimit"));
  EXPECT_THAT(names_in(folder.path()), ElementsAre());
}

TEST(OutputFile, WritersOfOneTargetDoNotDisturbEachOther) {
  const Scratch folder;
  auto first = std::make_unique<OutputFile>(folder / "out");
  OutputFile second(folder / "out");
  first->append("first");
  second.append("second");
  first->commit();
  EXPECT_EQ(contents_of(folder / "out"), "first");
  OutputFile third(folder / "out");  // Takes the name that the first had.
  first.reset();
  second.commit();
  EXPECT_EQ(contents_of(folder / "out"), "second");
  third.commit();
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
}

TEST(OutputFile, RemovesWhatKilledWritersLeft) {
  const Scratch folder;
  const auto die_writing = [&] {
    const OutputFile one(folder / "out");
    const OutputFile other(folder / "out");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_THAT(names_in(folder.path()), ElementsAre(".out.0.prm-tmp", ".out.1.prm-tmp"));
  write_whole(folder / "out", "new");
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
}

TEST(OutputFile, FollowsLinksAndKeepsPermissions) {
  const Scratch folder;
  const fs::path real = folder.write("deep/real", "old");
  constexpr auto kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(real, kPrivate);
  fs::create_symlink("deep/real", folder / "link");
  fs::create_symlink("deep/absent", folder / "dangling");
  write_whole(folder / "link", "new");
  write_whole(folder / "dangling", "made");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contents_of(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), kPrivate);
  EXPECT_EQ(contents_of(folder / "deep/absent"), "made");
}

TEST(OutputFile, TakesTheLongestName) {
  const Scratch folder;
  write_whole(folder / std::string(255, 'n'), "new");
  EXPECT_EQ(contents_of(folder / std::string(255, 'n')), "new");
}

TEST(OutputFile, FeedsAPipeWithoutReplacingIt) {
  const Scratch folder;
  const fs::path pipe = folder / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  auto received = std::async(std::launch::async, [&] {
    std::ifstream in(pipe);
    return std::string(std::istreambuf_iterator<char>(in), {});
  });
  const std::string sent(200'000, 'p');
  write_whole(pipe, sent);
  EXPECT_TRUE(received.get() == sent);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST(OutputFile, NamesWhatIsWrongWithTheTarget) {
  const Scratch folder;
  EXPECT_THAT(message_of(Failure::kRuntime, [&] { check_output(folder / "absent/out"); }),
              HasSubstr("folder does not exist"));
  EXPECT_THAT(message_of(Failure::kUsage, [&] { check_output(folder.path()); }),
              HasSubstr("is a folder"));
  EXPECT_THAT(message_of(Failure::kUsage, [&] { check_output(""); }), HasSubstr("empty"));
  fs::create_symlink("loop", folder / "loop");
  message_of(Failure::kRuntime, [&] { check_output(folder / "loop"); });
  check_output(folder / "out");
  EXPECT_THAT(names_in(folder.path()), ElementsAre("loop"));
  EXPECT_GT(free_space_for(folder / "out").value_or(0), 0U);
}

TEST(OutputFile, RefusesAReadOnlyFolder) {
  const Scratch folder;
  fs::permissions(folder.path(), fs::perms::owner_read | fs::perms::owner_exec);
  {
    const WithoutPrivileges unprivileged;
    EXPECT_THAT(message_of(Failure::kRuntime, [&] { check_output(folder / "out"); }),
                HasSubstr("read-only"));
  }
  fs::permissions(folder.path(), fs::perms::owner_all);
}

TEST(OutputFile, RefusesAnInputUnderAnyName) {
  const Scratch folder;
  const std::array inputs{folder / "absent", folder.write("map", "cells")};
  fs::create_symlink("map", folder / "soft");
  fs::create_hard_link(folder / "map", folder / "hard");
  for (const char* name : {"map", "./map", "soft", "hard"}) {
    EXPECT_THAT(message_of(Failure::kUsage, [&] { check_output(folder / name, inputs); }),
                HasSubstr("is the input"));
  }
  EXPECT_NO_THROW(check_output(folder.write("other", "cells"), inputs));
}

}  // namespace
}  // namespace prm
