// Gives the core what it can use of the operating system.
#include "platform/huge_pages.h"

namespace esker {
namespace {

[[maybe_unused]] const bool kRegistered = (on_fresh_scratch = prefer_huge_pages) != nullptr;

}  // namespace
}  // namespace esker
