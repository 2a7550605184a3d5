// 1: takes the product for the least common multiple
// 2: forgets that 0 is a multiple
// 3: divides in floating point
// 4: counts one by one
static ll up_to(ll n, ll d) { return n < 0 && FAULT != 2 ? -1 : FAULT == 3 ? (ll) ((double) n / d) : n / d; }

static void solve(void) {
    ll l = next(), r = next(), a = next(), b = next(), x = a, y = b, count = 0;
    for (ll rest; y; x = y, y = rest) rest = x % y;
    ll both = a * b / (FAULT == 1 ? 1 : x);
    if (FAULT == 4) for (ll i = l; i <= r; i++) count += i % a == 0 || i % b == 0;
    else count = up_to(r, a) + up_to(r, b) - up_to(r, both) - up_to(l - 1, a) - up_to(l - 1, b) + up_to(l - 1, both);
    printf("%lld\n", count);
}

static void witness(void) {
    puts((char *[]){"", "1 4 2 4", "0 1 2 3", "1 999999999999999999 1 1", "1 1000000000000 2 3"}[FAULT]);
}
