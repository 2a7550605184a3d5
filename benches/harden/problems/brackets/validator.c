#include "reading.h"

int main(void) {
    static char s[1000001];
    word(s, 1, 1000000, "()");
    end();
}
