#include "reading.h"

int main(void) {
    static char s[1001];
    int rows = number(1, 1000, ' '), columns = number(1, 1000, '\n');
    while (rows--) word(s, columns, columns, ".#");
    end();
}
