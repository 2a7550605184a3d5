#include <stdio.h>

char s[1000005];
int stack[1000005];

int main(void) {
    scanf("%s", s);
    int top = 0, best = 0;
    stack[0] = -1;
    for (int i = 0; s[i]; i++) {
        if (s[i] == '(') {
            stack[++top] = i;
        } else if (top == 0) {
            stack[0] = i;
        } else {
            top--;
            if (i - stack[top] > best) best = i - stack[top];
        }
    }
    printf("%d\n", best);
}
