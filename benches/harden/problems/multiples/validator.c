#include "reading.h"

int main(void) {
    long long l = number(0, 1000000000000000000, ' ');
    number(l, 1000000000000000000, ' ');
    numbers(2, 1, 1000000000);
    end();
}
