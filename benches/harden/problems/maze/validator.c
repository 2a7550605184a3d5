#include "reading.h"

int main(void) {
    static char s[1001];
    int rows = number(1, 1000, ' '), columns = number(1, 1000, '\n'), count[128] = {0};
    while (rows--)
        for (int i = word(s, columns, columns, ".#ST"); i--;) count[(int) s[i]]++;
    require(count['S'] == 1 && count['T'] == 1);
    end();
}
