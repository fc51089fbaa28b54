use std::collections::hash_map::{DefaultHasher, HashMap};
use std::hash::BuildHasherDefault;

fn stop() {}

fn main() {
    let numbers = vec![10, 20, 30];
    let name = String::from("café");
    // The default hasher is seeded afresh in each run, and the order of the entries with it.
    let mut ages: HashMap<u8, u32, BuildHasherDefault<DefaultHasher>> = HashMap::default();
    ages.insert(1, 30);
    ages.insert(2, 41);
    stop(); //@ inspect: numbers name ages
}
