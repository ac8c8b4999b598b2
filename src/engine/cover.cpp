#include "engine/cover.h"

#include "engine/arguments.h"
#include "engine/buildings.h"
#include "engine/material.h"
#include "engine/piece.h"

namespace esker {
namespace {

struct Ground {
  const char* name;
  const char* color;
  const char* airless;  // Its colour where there is no air; null if it needs some.
};

// Eight, which is the most that Unity's HDRP paints.
constexpr std::array<Ground, 8> kGrounds{{{"earth", "#97795a", "#565553"},
                                          {"dry_grass", "#8b8151", nullptr},
                                          {"grass", "#5a6a35", nullptr},
                                          {"forest", "#323f23", nullptr},
                                          {"sand", "#bba782", nullptr},
                                          {"scree", "#7e7c76", "#7c7a76"},
                                          {"rock", "#62605c", "#8b8984"},
                                          {"snow", "#e9ecf0", nullptr}}};

struct Growth {
  const char* name;
  const char* shape;
  double density;
  Range size;
  double clumping;
  double lean;
  double align;
};

constexpr std::array<Growth, 4> kGrowths{{{"boulder", "rock", 60, {0.4, 3.5}, 0.6, 25, 1},
                                          {"broadleaf", "broadleaf", 170, {0.6, 1.4}, 0.15, 4, 0},
                                          {"conifer", "conifer", 330, {0.55, 1.45}, 0.25, 2, 0},
                                          {"shrub", "shrub", 260, {0.5, 2}, 0.7, 8, 0.4}}};

// Faults in it are blamed on [cover].
Table table_at(const Location& where, std::initializer_list<std::pair<const char*, Value>> keys) {
  Table table{.where = where};
  for (const auto& [key, value] : keys) table.set({key, where, {value.data, where}});
  return table;
}

Value mask_of(const char* name) { return {"cover." + std::string(name)}; }

std::vector<Table> materials_of(const Recipe& recipe, const CoverKeys& keys, const Location& where) {
  const bool air = layered_world(recipe.world).air;
  std::vector<Table> tables;
  for (const auto& [name, color, airless] : kGrounds) {
    if (std::ranges::count(keys.without, name) > 0 || (!air && airless == nullptr)) continue;
    Table table = table_at(where, {{"name", {name}}, {"color", {air ? color : airless}}});
    if (!tables.empty()) table.set({"mask", where, mask_of(name)});
    tables.push_back(std::move(table));
  }
  return tables;
}

std::vector<Table> scatters_of(const Recipe& recipe, const CoverKeys& keys, const Location& where) {
  std::vector<Table> tables;
  for (const Growth& growth : kGrowths) {
    const bool lives = growth.shape != std::string_view("rock");
    if (std::ranges::count(keys.without, growth.name) > 0 || (lives && !layered_world(recipe.world).air)) continue;
    tables.push_back(table_at(where, {{"name", {growth.name}},
                                      {"shape", {growth.shape}},
                                      {"mask", mask_of(growth.name)},
                                      {"density", {growth.density * (lives ? keys.plants : keys.rocks)}},
                                      {"size", detail::Slot<Range>::to(growth.size)},
                                      {"clumping", {growth.clumping}},
                                      {"lean", {growth.lean}},
                                      {"align", {growth.align}}}));
  }
  return tables;
}

std::string name_of(const Table& table) {
  const Entry* name = table.find("name");
  return name != nullptr && name->value.as<std::string>() != nullptr ? *name->value.as<std::string>() : "";
}

// Lays each of `own` over the default of its name, and returns the rest. So a second of one name is still refused.
std::vector<Table> merge(std::vector<Table>& defaults, std::span<const Table> own) {
  std::vector<Table> rest;
  std::vector<bool> merged(defaults.size());
  for (const Table& table : own) {
    const std::size_t i = std::ranges::find(defaults, name_of(table), name_of) - defaults.begin();
    if (i == defaults.size() || merged[i]) {
      rest.push_back(table);
      continue;
    }
    merged[i] = true;
    defaults[i].where = table.where;
    for (const Entry& entry : table.entries) defaults[i].set(entry);
  }
  return rest;
}

// A recipe that has a town with streets gets one more material, over all others. Its own of that name may restyle it.
std::vector<Table> paved(std::vector<Table> tables, const Recipe& recipe) {
  const auto town = std::ranges::find_if(recipe.layers, lays_streets);
  if (town == recipe.layers.end() || tables.empty()) return tables;
  Table paving =
      table_at(town->where, {{"name", {"paving"}}, {"color", {"#77736d"}}, {"mask", {"paving"}}, {"variation", {0.4}}});
  const auto own = std::ranges::find(tables, "paving", name_of);
  if (own == tables.end()) {
    if (tables.size() < kMostMaterials) tables.push_back(std::move(paving));
  } else if (own != tables.begin()) {
    for (const Entry& entry : paving.entries) {
      if (own->find(entry.key) == nullptr) own->set(entry);
    }
  }
  return tables;
}

}  // namespace

void CoverKeys::describe(Parameters<CoverKeys>& p) {
  p.number("plants", &CoverKeys::plants, "Multiplies the density of its trees and shrubs").within(0, 10);
  p.number("rocks", &CoverKeys::rocks, "Multiplies the density of its boulders").within(0, 100);
  Parameter& names = p.text("without", &CoverKeys::without, "Those of its materials and scatters to leave out");
  names.choices = cover_names("material");
  std::ranges::copy(cover_names("scatter"), std::back_inserter(names.choices));
  names.choices.erase(names.choices.begin());  // The first material fills all the ground.
  names.items(0, int(names.choices.size())).type = Parameter::Type::choice;
}

std::vector<Table> material_tables(const Recipe& recipe) {
  const std::span<const Table> own = recipe.tables_of("material");
  if (recipe.tables_of("cover").empty()) return paved({own.begin(), own.end()}, recipe);
  const Table& cover = recipe.tables_of("cover").front();
  std::vector<Table> tables = materials_of(recipe, read_keys<CoverKeys>(cover, "[cover]"), cover.where);
  std::vector<Table> rest = merge(tables, own);
  // The recipe's own first material, which fills all the ground, does so in place of earth.
  const bool restyles_paving =
      !rest.empty() && name_of(rest.front()) == "paving" && std::ranges::any_of(recipe.layers, lays_streets);
  if (!rest.empty() && !restyles_paving && name_of(rest.front()) == name_of(own.front()) &&
      rest.front().find("mask") == nullptr) {
    tables.front() = rest.front();
    rest.erase(rest.begin());
  }
  tables.insert(tables.end(), rest.begin(), rest.end());
  return paved(std::move(tables), recipe);
}

std::vector<Table> scatter_tables(const Recipe& recipe) {
  const std::span<const Table> own = recipe.tables_of("scatter");
  if (recipe.tables_of("cover").empty()) return {own.begin(), own.end()};
  const Table& cover = recipe.tables_of("cover").front();
  std::vector<Table> defaults = scatters_of(recipe, read_keys<CoverKeys>(cover, "[cover]"), cover.where);
  std::vector<Table> tables = merge(defaults, own);
  tables.insert(tables.end(), defaults.begin(), defaults.end());
  return tables;
}

std::vector<Table> default_material_tables(const Recipe& recipe) { return paved(materials_of(recipe, {}, {}), recipe); }

std::vector<std::string> cover_names(std::string_view type) {
  std::vector<std::string> names;
  if (type == "material") std::ranges::transform(kGrounds, std::back_inserter(names), &Ground::name);
  if (type == "scatter") std::ranges::transform(kGrowths, std::back_inserter(names), &Growth::name);
  return names;
}

}  // namespace esker
