#include "reading.h"

int main(void) {
    static char s[2001];
    int n = number(1, 2000, '\n');
    word(s, n, n, "abcdefghijklmnopqrstuvwxyz");
    end();
}
