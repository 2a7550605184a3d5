#include "reading.h"

int main(void) {
    int n = number(1, 200000, ' ');
    number(-1000000000, 1000000000, '\n');
    numbers(n, -1000000000, 1000000000);
    end();
}
