// What goes wrong, said so that the user can fix it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace esker {

// A text that the user wrote: a recipe, or one option of a command line.
struct SourceText {
  std::string name;
  std::string text;
};

// A stretch of one line. Lines and columns count from 1, columns in characters.
struct Location {
  std::shared_ptr<const SourceText> source;  // Null if the place is unknown.
  int line = 1;
  int column = 1;
  int length = 1;
};

// The whole line, without its ending. The place must be known.
std::string_view line_at(const Location& where);

// Keys or options, each with a value, that together would get past an error.
using Choice = std::vector<std::pair<std::string, std::string>>;

// How to fix an error: in words, and as data for a program that offers the fix itself.
struct Hint {
  Hint(std::string words = "", std::string at_fault = "", std::vector<Choice> ways = {})
      : text(std::move(words)), key(std::move(at_fault)), choices(std::move(ways)) {}
  Hint(const char* words) : text(words) {}

  std::string text;
  std::string key;  // The recipe's key or the option, without dashes, that is at fault or missing. May be empty.
  std::vector<Choice> choices;
};

// `what()` is the whole message, ready to print.
class Error : public std::runtime_error {
 public:
  Error(const Location& where, const std::string& cause, const Hint& hint);

  const Location& where() const { return where_; }
  const std::string& cause() const { return cause_; }
  const Hint& hint() const { return hint_; }

 private:
  Location where_;
  std::string cause_;
  Hint hint_;
};

// The user can fix it: a bad recipe, file, path or option.
class InputError : public Error {
 public:
  using Error::Error;
  explicit InputError(const std::string& cause, const Hint& hint = {}) : Error({}, cause, hint) {}
};

// The machine failed: a full disk, a broken installation.
class SystemError : public Error {
 public:
  explicit SystemError(const std::string& cause, const Hint& hint = {}) : Error({}, cause, hint) {}
};

class Cancelled : public Error {
 public:
  Cancelled() : Error({}, "interrupted", "") {}
};

// The hint for a word that is not among `known`: the nearest one if any is near, else the list.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

}  // namespace esker
