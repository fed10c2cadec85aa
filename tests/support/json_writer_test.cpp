#include "mir/ids.h"
#include "support/json_writer.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>

namespace mirscope {
namespace {

TEST(JsonWriter, WritesAnyBytesAsTheLibraryDoes) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 40, 'a');
    for (char &c : text)
      c = static_cast<char>(random() % 20 == 0 ? random() : ' ' + (random() % 95));
    JsonWriter out;
    out.value(std::map<std::string, std::vector<std::string>>{{text, {text, text}}});
    const nlohmann::json expected{{text, nlohmann::json::array({text, text})}};
    ASSERT_EQ(out.text(), expected.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
}

TEST(JsonWriter, HandsOnALongTextInPartsThatJoinUp) {
  const std::vector<std::vector<int>> rows(200'000, {1, 22});
  std::string joined;
  const JsonWriter::Overflow overflow = [&](std::string_view part) { joined += part; };
  JsonWriter out(overflow);
  out.value(rows);
  EXPECT_GT(joined.size(), out.text().size());
  EXPECT_TRUE(joined.append(out.text()) == nlohmann::json(rows).dump());
}

TEST(JsonWriter, NestsListsMapsIdsAndOtherWriters) {
  JsonWriter items;
  items.row();
  items.row(-1, true);
  JsonWriter out;
  out.object([&] {
    out.field("items", items).fieldUnlessEmpty("none", JsonWriter());
    out.field("ids", std::vector<std::optional<InstrId>>{InstrId{7}, std::nullopt});
    out.field("map", std::map<std::string, std::string>{{"a", ""}, {"b", "["}});
  });
  EXPECT_EQ(out.text(), R"({"items":[[],[-1,true]],"ids":[7,null],"map":{"a":"","b":"["}})");
}

} // namespace
} // namespace mirscope
