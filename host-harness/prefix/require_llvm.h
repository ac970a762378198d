/* The clang config files include this, so that another LLVM release is refused by name. */
#if __clang_major__ != 22
#define DEVICERTL_QUOTE(text) #text
#define DEVICERTL_PRAGMA(text) _Pragma(DEVICERTL_QUOTE(text))
#define DEVICERTL_REFUSE(major)                                                                    \
  DEVICERTL_PRAGMA(GCC error "this clang is LLVM " DEVICERTL_QUOTE(major) ", but devicertl needs LLVM 22")
DEVICERTL_REFUSE(__clang_major__)
#endif
