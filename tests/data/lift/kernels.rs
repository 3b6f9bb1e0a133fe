pub struct Point { pub x: f32, pub y: f64 }

impl Point {
    pub fn length(&self) -> f64 { (self.x as f64).hypot(self.y) }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 { a.iter().zip(b).map(|(x, y)| x * y).sum() }

pub fn normalise(v: [f32; 3]) -> [f32; 3] {
    let n = v.iter().fold(0.0, |s, x| x.mul_add(*x, s)).sqrt();
    if n > 0.0 { v.map(|x| x / n) } else { v }
}

pub fn scale(v: &mut [f64; 2], p: Point, twice: bool) {
    for i in 0..2 { v[i] *= if twice { p.y.powi(3) } else { p.x.into() }; }
}

pub fn both(w: [f32; 2]) -> (f32, f32) { (w[0].min(w[1]).sin(), w[1].clamp(-1.0, 1.0).max(w[0]).signum()) }

pub mod tables {
    pub fn look_up(x: f32) -> f32 { [1.0, 2.5, 4.0][x as usize] + (x as i8) as f32 }
}
