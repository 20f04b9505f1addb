// Records "@probe name = value" as text in the object file, for probe.cmake to read.
#ifndef PROBES__PROBE_VALUE_HPP_
#define PROBES__PROBE_VALUE_HPP_

struct ProbeValue
{
  char text[128] = {};

  constexpr ProbeValue(const char * name, const char * value)
  {
    int index = 0;
    const char * parts[] = {"@probe ", name, " = ", value};
    for (const char * part : parts) {
      while (*part != '\0') {
        text[index++] = *part++;
      }
    }
  }

  constexpr ProbeValue(const char * name, decltype(sizeof(0)) value)
  : ProbeValue(name, "")
  {
    int index = __builtin_strlen(name) + sizeof("@probe  = ") - 1;
    for (auto quotient = value; quotient >= 10; quotient /= 10) {
      ++index;
    }
    do {
      text[index--] = '0' + value % 10;
    } while ((value /= 10) != 0);
  }
};

#endif  // PROBES__PROBE_VALUE_HPP_
