// Hints that a program can act on, as the studio does.
#pragma once

#include "core/error.h"

namespace esker {

// The same error, laid at the door of a key or an option.
inline InputError about_key(const std::string& key, const InputError& error) {
  return {error.where(), error.cause(), {error.hint().text, key, error.hint().choices}};
}

// "a, b or c"
inline std::string alternatives_text(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i)
    text += (i == 0 ? "" : i + 1 == words.size() ? " or " : ", ") + words[i];
  return text;
}

// "--resolution 4097 --tile 1025". An option with no value is only named.
inline std::string options_text(const Choice& options) {
  std::string text;
  for (const auto& [name, value] : options) {
    text.append(text.empty() ? "--" : " --").append(name).append(value.empty() ? "" : " ").append(value);
  }
  return text;
}

// "use --resolution 2049 or --tile 1025". Its key is the first option named. There is at least one choice.
inline Hint use_options(const std::vector<Choice>& choices, const std::string& ending = "") {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const Choice& choice : choices) words.push_back(options_text(choice));
  return {"use " + alternatives_text(words) + ending, choices.front().front().first, choices};
}

// The choice of one option with a whole number.
inline Choice option_choice(const std::string& name, long long value) { return {{name, std::to_string(value)}}; }

}  // namespace esker
