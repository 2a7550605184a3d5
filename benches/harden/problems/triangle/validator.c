#include "reading.h"

int main(void) {
    numbers(3, 1, 1000000000);
    end();
}
