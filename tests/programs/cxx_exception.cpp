// Under C++17, std::string works in a kernel, and a library exception stops it with its message.
// devicertl-flags: -std=c++17
// devicertl-expect-failure: threw std::out_of_range: basic_string::at: __n (which is 42) >= this->size() (which is 21)
#include <string>

int main() {
  char found = 0;
#pragma omp target map(from: found)
  {
    std::string text = std::string(20, ' ') + std::to_string(4);
    found = text.at(std::stoi(text + "2"));
  }
  return found;
}
