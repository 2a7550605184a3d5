const MODULUS: u64 = 1_000_000_007;

fn main() {
    let lines: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
    let sizes: Vec<usize> = lines[0].split(' ').map(|it| it.parse().unwrap()).collect();
    let (n, m) = (sizes[0], sizes[1]);
    let mut ways = vec![0u64; m];
    ways[0] = 1;
    for i in 0..n {
        let row = lines[i + 1].as_bytes();
        for j in 0..m {
            if row[j] == b'#' {
                ways[j] = 0;
            } else if j > 0 {
                ways[j] = (ways[j] + ways[j - 1]) % MODULUS;
            }
        }
    }
    println!("{}", ways[m - 1]);
}
