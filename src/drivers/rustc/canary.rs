// Uses each field of rustc's dumps that could go missing unnoticed. It names little of the standard
// library, whose paths move between releases.
pub trait Shape {
    type Unit: Copy;
    const SIDES: u32;
    fn area(&self) -> Self::Unit;
}

pub trait Solid: Shape {}

pub struct Pair<'a, T: Shape, const N: usize> {
    pub first: &'a T,
    rest: [u8; N],
}

pub enum Step {
    Stop,
    Jump(i64),
    Turn { left: bool },
}

impl Shape for Step {
    type Unit = u64;
    const SIDES: u32 = 4;
    fn area(&self) -> u64 {
        match *self {
            Step::Stop => 0,
            Step::Jump(by @ 1..=9) if by > 2 => by as u64,
            Step::Turn { left: true } | Step::Jump(_) => 1,
            Step::Turn { .. } => 2,
        }
    }
}

pub type Steps<'a> = Pair<'a, Step, 3>;

pub static mut COUNT: usize = 0;

pub unsafe fn measure<T>(shape: &mut T, raw: *const u8) -> (T::Unit, u8)
where
    T: Solid,
{
    (shape.area(), *raw)
}

pub fn walk(pair: &Steps, other: &dyn Fn(u8) -> u8) -> impl Copy {
    let bytes: &[u8] = &pair.rest;
    let mut total = pair.first.area();
    let add = move |n: u8| other(n) + bytes[0];
    'outer: loop {
        total += add(b'x') as u64;
        if total > 10 {
            break 'outer;
        }
    }
    (total, -1.5f32, "done", Step::SIDES)
}
