use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let values: Vec<i64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let n = values[0] as usize;
    let mut ends = vec![i64::MAX; n];
    let mut longest = 0;
    for i in 1..=n {
        let place = ends.partition_point(|end| *end < values[i]);
        ends[place] = values[i];
        longest = longest.max(place + 1);
    }
    println!("{longest}");
}
