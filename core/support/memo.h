/// Answers that take a program to find, kept for the length of one command. Any thread may ask.
#pragma once

#include "support/lazy.h"

#include <map>
#include <string>

namespace mirscope {

class Memo {
public:
  template <class Find> const std::string &get(const std::string &question, Find find) {
    std::unique_lock lock(mutex_);
    Lazy<std::string> &answer = answers_[question];
    lock.unlock();
    return answer.get(find);
  }

private:
  std::mutex mutex_;
  std::map<std::string, Lazy<std::string>> answers_;
};

} // namespace mirscope
