#include "reading.h"

int main(void) {
    static long long seen[1 << 19];
    int n = number(1, 100000, ' ');
    for (int m = number(0, 200000, '\n'); m--;) {
        long long a = number(1, n, ' '), b = number(1, n, '\n'), key = a < b ? a << 20 | b : b << 20 | a;
        unsigned at = key * 0x9E3779B97F4A7C15u >> 45;
        for (; seen[at]; at = (at + 1) % (1 << 19)) require(seen[at] != key);
        require(a != b);
        seen[at] = key;
    }
    end();
}
