// Has device code instantiate std::string itself, since libstdc++'s own copy is host code.
#include_next <bits/c++config.h>

#if defined(__NVPTX__) || defined(__AMDGCN__)
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
#endif
