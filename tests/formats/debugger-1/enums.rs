enum Shape {
    Circle(u32),
    Rectangle { width: u16, height: u16 },
}

fn stop() {}

fn main() {
    let count = 7_i32;
    let some = Some(5_i32);
    let none: Option<i32> = None;
    let borrowed = Some(&count);
    let circle = Shape::Circle(9);
    let rectangle = Shape::Rectangle { width: 3, height: 4 };
    stop(); //@ inspect: count some none borrowed circle rectangle
}
