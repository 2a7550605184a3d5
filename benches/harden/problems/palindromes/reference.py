n = int(input())
s = "#" + "#".join(input()) + "#"
reach = [0] * len(s)
centre = right = 0
for i in range(len(s)):
    k = min(right - i, reach[2 * centre - i]) if i < right else 0
    while i - k > 0 and i + k + 1 < len(s) and s[i - k - 1] == s[i + k + 1]:
        k += 1
    reach[i] = k
    if i + k > right:
        centre, right = i, i + k
print(sum((k + 1) // 2 for k in reach))
