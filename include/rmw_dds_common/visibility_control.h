#ifndef RMW_DDS_COMMON__VISIBILITY_CONTROL_H_
#define RMW_DDS_COMMON__VISIBILITY_CONTROL_H_

// Stock's macros, for ELF platforms.
#define RMW_DDS_COMMON_EXPORT __attribute__((visibility("default")))
#define RMW_DDS_COMMON_IMPORT
#define RMW_DDS_COMMON_PUBLIC RMW_DDS_COMMON_EXPORT
#define RMW_DDS_COMMON_PUBLIC_TYPE
#define RMW_DDS_COMMON_LOCAL __attribute__((visibility("hidden")))

#endif  // RMW_DDS_COMMON__VISIBILITY_CONTROL_H_
