#include "reading.h"

int main(void) {
    numbers(number(1, 200000, '\n'), -1000000000, 1000000000);
    end();
}
