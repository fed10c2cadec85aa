/// Lists of ids in which an item can be placed or removed in constant time. They mirror what
/// replaying the edits so far would give, so that a missed edit is noticed.
#pragma once

#include "trace/ids.h"

#include <optional>
#include <vector>

namespace mirscope::capture {

template <class List, class Item> class Sequences {
public:
  std::optional<List> listOf(Item item) const {
    return indexOf(item) < links_.size() ? links_[indexOf(item)].list : std::nullopt;
  }
  std::optional<Item> previous(Item item) const { return links_[indexOf(item)].previous; }

  /// The first of the list where `item` is empty.
  std::optional<Item> following(List list, std::optional<Item> item) const {
    if (item)
      return links_[indexOf(*item)].next;
    return indexOf(list) < firsts_.size() ? firsts_[indexOf(list)] : std::nullopt;
  }

  /// Takes the item from wherever it was. Returns whether that was somewhere else.
  bool place(Item item, List list, std::optional<Item> after) {
    if (following(list, after) == item)
      return false;
    remove(item);
    links_.resize(std::max(links_.size(), indexOf(item) + 1));
    firsts_.resize(std::max(firsts_.size(), indexOf(list) + 1));
    std::optional<Item> &next = linkFrom(list, after);
    links_[indexOf(item)] = {list, after, next};
    if (next)
      links_[indexOf(*next)].previous = item;
    next = item;
    return true;
  }

  void remove(Item item) {
    if (!listOf(item))
      return;
    const Links links = links_[indexOf(item)];
    linkFrom(*links.list, links.previous) = links.next;
    if (links.next)
      links_[indexOf(*links.next)].previous = links.previous;
    links_[indexOf(item)] = {};
  }

private:
  struct Links {
    std::optional<List> list;
    std::optional<Item> previous;
    std::optional<Item> next;
  };

  std::optional<Item> &linkFrom(List list, std::optional<Item> item) {
    return item ? links_[indexOf(*item)].next : firsts_[indexOf(list)];
  }

  std::vector<Links> links_;
  std::vector<std::optional<Item>> firsts_;
};

} // namespace mirscope::capture
