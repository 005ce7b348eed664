#include "app/python/core/call.hpp"

#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <csignal>
#include <future>

#include "config/settings/suggest.hpp"
#include "io/text/fields.hpp"

namespace prm::python {
namespace {

constexpr std::chrono::milliseconds kPollingPeriod(50);

using Names = std::initializer_list<std::string_view>;

const Option& option_for(std::string_view keyword, Names keys_or_groups) {
  const auto same = [](char in_key, char c) { return c == (in_key == '-' ? '_' : in_key); };
  for (const Option& option : setting_options()) {
    if (std::ranges::equal(option.key, keyword, same) && option.is_among(keys_or_groups))
      return option;
  }
  std::vector<std::string> known{"progress"};
  for (const Option& option : setting_options()) {
    if (option.is_among(keys_or_groups)) known.push_back(keyword_of(option.key));
  }
  const std::string nearest = suggestion(keyword, {known.begin(), known.end()});
  throw Error(
      Failure::kUsage,
      fmt::format("this call has no option {}{}", excerpt(keyword),
                  nearest.empty() ? fmt::format("; it has {}", fmt::join(known, ", ")) : nearest));
}

bool names_files(nb::handle value) {
  std::filesystem::path one;
  std::vector<std::filesystem::path> many;
  return nb::try_cast(value, one) || nb::try_cast(value, many);
}

/// As the command line would have it: one text, or one for each item of a sequence.
std::vector<std::string> texts_of(nb::handle value) {
  if (PyFloat_CheckExact(value.ptr())) return {fmt::to_string(PyFloat_AS_DOUBLE(value.ptr()))};
  if (PyLong_Check(value.ptr())) return {nb::str(value).c_str()};
  if (std::filesystem::path text; nb::try_cast(value, text)) return {text.string()};
  if (PySequence_Size(value.ptr()) < 0) {
    PyErr_Clear();
    return {nb::str(value).c_str()};
  }
  std::vector<std::string> texts;
  for (const nb::handle item : value) {
    texts.push_back(fmt::to_string(fmt::join(texts_of(item), " ")));
  }
  return texts;
}

/// What the working thread has said since the calling one last looked.
struct News {
  std::string stage;
  double share_done = 0;
  std::vector<std::pair<bool, std::string>> messages;  ///< True for a warning.

  void tell(nb::handle listener) const {
    for (const auto& [is_warning, text] : messages) {
      listener.attr(is_warning ? "warn" : "note")(to_str(text));
    }
    if (!stage.empty()) listener.attr("progress")(to_str(stage), share_done);
  }
};

/// Python's handlers run on its main thread, and here a signal would only interrupt a system call.
void block_signals() {
  sigset_t all;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

bool ends_soon(const std::future<void>& work) {
  const WithoutGil released;
  const std::future_status status = work.wait_for(kPollingPeriod);
  if (status == std::future_status::deferred) work.wait();
  return status != std::future_status::timeout;
}

}  // namespace

Call::Call(const nb::dict& keywords, Names keys_or_groups, const RuntimeSettings& runtime) {
  std::vector<OptionValue> values;
  for (const auto [name, value] : keywords) {
    const std::string keyword = nb::str(name).c_str();
    if (keyword == "progress") {
      progress_ = value;
      continue;
    }
    const Option& option = option_for(keyword, keys_or_groups);
    if (value.is_none()) continue;
    if (option.value_name == "FILE" && !names_files(value)) {
      throw Error(Failure::kUsage, keyword + " must be the name of a file, or a list of such");
    }
    std::vector<std::string> texts =
        unless_python_ends([&, given = value] { return texts_of(given); });
    if (!option.adds_up && texts.size() != 1) texts = {fmt::to_string(fmt::join(texts, ","))};
    for (std::string& text : texts) {
      values.push_back({std::string(option.key), std::move(text), keyword});
    }
  }
  settings_.runtime = runtime;
  if (!values.empty()) settings_ = make_settings(values, settings_);
}

void Call::supervise(const std::function<void(const Monitor&)>& work) const {
  std::mutex mutex;
  News news;
  std::atomic<bool> cancel = false;
  const auto keep_progress = [&](std::string_view stage, double share_done) {
    const std::scoped_lock lock(mutex);
    news.stage = stage;
    news.share_done = share_done;
  };
  const auto keep_message = [&](bool is_warning) {
    return [&, is_warning](std::string_view text) {
      const std::scoped_lock lock(mutex);
      news.messages.emplace_back(is_warning, text);
    };
  };
  const auto take_news = [&] {
    const std::scoped_lock lock(mutex);
    return std::exchange(news, {});
  };
  const Monitor monitor{&cancel, keep_progress, keep_message(false), keep_message(true)};

  const nb::object listener = unless_python_ends(
      [&] { return nb::module_::import_("prm._feedback").attr("Listener")(progress_); });
  const auto ask = [&](const char* method) {
    return unless_python_ends([&] { return listener.attr(method)(); });
  };
  // A thread of its own costs a small map as much as the work, so it needs a reason.
  const bool is_attended = nb::cast<bool>(ask("attends"));
  std::future<void> working =
      std::async(is_attended ? std::launch::async : std::launch::deferred, [&] {
        if (is_attended) block_signals();
        const RunningWork running(cancel);
        work(monitor);
      });
  try {
    for (bool done = false; !done;) {
      done = ends_soon(working);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      unless_python_ends([&] { take_news().tell(listener); });
    }
  } catch (...) {
    cancel = true;
    while (!ends_soon(working)) {
    }
    ask("close");
    throw;
  }
  ask("close");
  working.get();
}

std::string keyword_of(std::string_view key) {
  std::string keyword(key);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

}  // namespace prm::python
