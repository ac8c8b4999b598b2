// The table in which an op declares its keys. The parser, the command line, the manual and the tests all read it.
#pragma once

#include <functional>
#include <optional>
#include <type_traits>

#include "core/geometry.h"
#include "engine/value.h"

namespace esker {

// Metres. No length, height or coordinate may be larger.
inline constexpr double kFarthest = 1e10;
inline constexpr double kHighest = 1e7;

struct Parameter {
  enum class Type {
    number,
    integer,
    angle,   // Degrees.
    length,  // Metres, or text with a unit: "16 km".
    place,   // Lengths in the world's coordinates.
    rise,    // A difference in height: a length, "15%" of the relief beneath, or "50 cells".
    level,   // A height: a length, or "15%" of the way from the lowest ground beneath to the highest.
    boolean,
    choice,
    text,
    file,
    field,  // A field's name. Its samples reach the op in Block::fields.
  };
  enum class Shape {
    single,
    pair,      // [x, y]; but for a place, one number stands for both.
    interval,  // [low, high]
    list,
    rows,   // A list of lists.
    lines,  // A list of those, or one alone. `count` is of each line's rows.
  };
  // The key applies only while `key` has one of `choices` or, if there are none, is given at all.
  struct Condition {
    std::string key;
    std::vector<std::string> choices;
  };

  std::string name;
  Type type = Type::number;
  Shape shape = Shape::single;
  std::string help;
  std::string unit;
  Value default_value;   // Absent if required, or if the op derives it, as `help` then says.
  Range limits;          // Of every number in the value, in metres or degrees.
  Range count{1, 4096};  // Of a list's items.
  Range row_length{2, 2};
  int most_lines = 1;
  bool is_required = false;
  std::vector<std::string> choices;
  std::vector<Condition> conditions;
  std::vector<std::string> rivals;  // Keys that cannot be given with this one.
  // Stores a checked value, its numbers in metres, in the struct that declared the key.
  std::function<void(void* owner, const Value&)> store;

  Parameter& within(double low, double high);
  Parameter& at_least(double low) { return within(low, limits.high); }
  Parameter& in_unit(std::string name_of_unit);
  Parameter& items(int fewest, int most);
  Parameter& each_of_length(int shortest, int longest);
  Parameter& lines(int most);
  Parameter& required();
  Parameter& only_with(std::string key, std::vector<std::string> key_choices = {});
  Parameter& instead_of(std::string key);
};

using Rows = std::vector<std::vector<double>>;

namespace detail {

// How each type of member is shaped, read from a Value and shown as one.
template <class Member>
struct Slot {
  static_assert(std::is_arithmetic_v<Member>);
  static constexpr auto shape = Parameter::Shape::single;
  static Member from(const Value& value) { return Member(*value.as<double>()); }
  static Value to(Member member) { return {double(member)}; }
};
template <>
struct Slot<bool> {
  static constexpr auto shape = Parameter::Shape::single;
  static bool from(const Value& value) { return *value.as<bool>(); }
  static Value to(bool member) { return {member}; }
};
template <>
struct Slot<std::string> {
  static constexpr auto shape = Parameter::Shape::single;
  static std::string from(const Value& value) { return *value.as<std::string>(); }
  static Value to(const std::string& member) { return member.empty() ? Value{} : Value{member}; }
};
template <class Two, Parameter::Shape Shape>
struct TwoNumbers {
  static constexpr auto shape = Shape;
  static Two from(const Value& value) {
    const Value::List& list = *value.as<Value::List>();
    return {*list[0].as<double>(), *list[1].as<double>()};
  }
  static Value to(Two member) {
    const auto [first, second] = member;
    return {Value::List{{first}, {second}}};
  }
};
template <>
struct Slot<Vec2> : TwoNumbers<Vec2, Parameter::Shape::pair> {};
template <>
struct Slot<Range> : TwoNumbers<Range, Parameter::Shape::interval> {};
template <class Item>
struct Slot<std::vector<Item>> {
  static constexpr auto shape = Slot<Item>::shape == Parameter::Shape::single ? Parameter::Shape::list
                                : Slot<Item>::shape == Parameter::Shape::rows ? Parameter::Shape::lines
                                                                              : Parameter::Shape::rows;
  static std::vector<Item> from(const Value& value) {
    std::vector<Item> items;
    for (const Value& item : *value.as<Value::List>()) items.push_back(Slot<Item>::from(item));
    return items;
  }
  static Value to(const std::vector<Item>& member) {
    Value::List list;
    for (const Item& item : member) list.push_back(Slot<Item>::to(item));
    return list.empty() ? Value{} : Value{list};
  }
};
template <class Member>
struct Slot<std::optional<Member>> : Slot<Member> {
  static Value to(const std::optional<Member>& member) { return member ? Slot<Member>::to(*member) : Value{}; }
};

Parameter& add_parameter(std::vector<Parameter>& table, const char* name, Parameter::Type type, Parameter::Shape shape,
                         const char* help, Value default_value, std::function<void(void*, const Value&)> store);

}  // namespace detail

// Ties keys to the members of `Owner`. A member's type gives the key's shape (double, int, Vec2, Range, a vector, or
// a std::optional of one, which is empty unless given), and its initial value is the default.
template <class Owner>
class Parameters {
 public:
  using Type = Parameter::Type;

  static std::vector<Parameter> table() {
    Parameters parameters;
    Owner::describe(parameters);
    return std::move(parameters.table_);
  }

  Parameter& number(const char* key, auto member, const char* help) { return add(key, Type::number, member, help); }
  Parameter& integer(const char* key, auto member, const char* help) { return add(key, Type::integer, member, help); }
  Parameter& angle(const char* key, auto member, const char* help) { return add(key, Type::angle, member, help); }
  Parameter& length(const char* key, auto member, const char* help) { return add(key, Type::length, member, help); }
  Parameter& place(const char* key, auto member, const char* help) { return add(key, Type::place, member, help); }
  Parameter& rise(const char* key, auto member, const char* help) { return add(key, Type::rise, member, help); }
  Parameter& level(const char* key, auto member, const char* help) { return add(key, Type::level, member, help); }
  Parameter& boolean(const char* key, auto member, const char* help) { return add(key, Type::boolean, member, help); }
  Parameter& text(const char* key, auto member, const char* help) { return add(key, Type::text, member, help); }
  Parameter& file(const char* key, auto member, const char* help) { return add(key, Type::file, member, help); }
  Parameter& field(const char* key, auto member, const char* help) { return add(key, Type::field, member, help); }

  // `names` follow the order of the enumeration, whose values count from zero.
  template <class Enum>
  Parameter& choice(const char* key, Enum Owner::*member, const std::vector<std::string>& names, const char* help) {
    const auto store = [member, names](void* owner, const Value& value) {
      static_cast<Owner*>(owner)->*member =
          Enum(std::find(names.begin(), names.end(), *value.as<std::string>()) - names.begin());
    };
    const Value fallback{names.at(std::size_t(defaults_.*member))};
    Parameter& added =
        detail::add_parameter(table_, key, Type::choice, Parameter::Shape::single, help, fallback, store);
    added.choices = names;
    return added;
  }

 private:
  // `Base` is Owner, or a struct of shared keys that it derives from.
  template <class Member, class Base>
  Parameter& add(const char* key, Type type, Member Base::*member, const char* help) {
    using Slot = detail::Slot<Member>;
    const auto store = [member](void* owner, const Value& value) {
      static_cast<Owner*>(owner)->*member = Slot::from(value);
    };
    return detail::add_parameter(table_, key, type, Slot::shape, help, Slot::to(defaults_.*member), store);
  }

  Owner defaults_{};
  std::vector<Parameter> table_;
};

}  // namespace esker
