//! The gains as an SVG chart: a bar for each mean, and a dot for each of its rows.

use crate::{Build, Report};

const WIDTH: f64 = 860.0;
/// The ends of the logarithmic axis, with the titles to its left and the means to its right.
const AXIS: (f64, f64) = (220.0, 780.0);
const BAR: f64 = 13.0;
const LINE: f64 = 2.0 * BAR + 10.0;
const SERIES: [(Build, &str, &str); 2] = [
    (Build::Plain, "#e69f00", "runtime alone"),
    (Build::Pass, "#56b4e9", "with the compiler pass"),
];

pub fn chart(reports: &[Report]) -> String {
    let rows = reports.iter().flat_map(|report| &report.rows);
    let gains = rows.flat_map(|row| Build::OURS.map(|build| row.gain(build)));
    let (low, high) = gains.flatten().fold((-1.0, 1.0), |(low, high), gain| {
        (gain.log2().floor().min(low), gain.log2().ceil().max(high))
    });
    let mut canvas = Canvas {
        body: String::new(),
        y: 26.0,
        octaves: (low, high),
    };
    canvas.legend();
    for report in reports {
        canvas.panel(report);
    }
    let Canvas { body, y, .. } = canvas;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{y}' \
         viewBox='0 0 {WIDTH} {y}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

struct Canvas {
    body: String,
    /// How far down the drawing has come.
    y: f64,
    /// The ends of the axis, as powers of two.
    octaves: (f64, f64),
}

impl Canvas {
    fn legend(&mut self) {
        let mut x = AXIS.0;
        for (_, colour, title) in SERIES {
            self.rectangle((x, x + BAR), self.y - 11.0, BAR, colour);
            self.text(x + BAR + 5.0, self.y, "", title);
            x += 130.0;
        }
        self.text(x + 50.0, self.y, "", "bars are means, dots are rows");
    }

    fn panel(&mut self, report: &Report) {
        let figure = match report.emulated_teams {
            Some(_) => "warp instructions over ours (counts, not times)",
            None => "time over ours",
        };
        let title = format!("LLVM's {figure}, on {}", report.device);
        self.text(12.0, self.y + 34.0, "font-weight='bold'", &title);
        self.y += 46.0;
        let means = report.means();
        let height = LINE * means.len() as f64;
        for octave in self.octaves.0 as i32..=self.octaves.1 as i32 {
            let gain = 2f64.powi(octave);
            let (x, colour) = (self.x(gain), if octave == 0 { "#000" } else { "#ddd" });
            self.rectangle((x - 0.5, x + 0.5), self.y, height, colour);
            let label = format!("{gain}x");
            self.text(x, self.y + height + 14.0, "text-anchor='middle'", &label);
        }
        for mean in means {
            self.text(12.0, self.y + LINE / 2.0 + 4.0, "", mean.title);
            for (index, (build, colour, _)) in SERIES.into_iter().enumerate() {
                let top = self.y + 5.0 + BAR * index as f64;
                let Some(&gain) = mean.gain.get(&build) else {
                    continue;
                };
                let ends = (self.x(gain.min(1.0)), self.x(gain.max(1.0)));
                self.rectangle(ends, top, BAR - 1.0, colour);
                let label = format!("{gain:.2}x");
                self.text(WIDTH - 12.0, top + 10.0, "text-anchor='end'", &label);
                for gain in report.rows_of(&mean.groups).flat_map(|row| row.gain(build)) {
                    let (x, y) = (self.x(gain), top + BAR / 2.0);
                    self.body += &format!("<circle cx='{x:.1}' cy='{y}' r='2' opacity='.55'/>\n");
                }
            }
            self.y += LINE;
        }
        self.y += 24.0;
    }

    fn x(&self, gain: f64) -> f64 {
        let (low, high) = self.octaves;
        AXIS.0 + (AXIS.1 - AXIS.0) * (gain.log2() - low) / (high - low)
    }

    fn rectangle(&mut self, (left, right): (f64, f64), y: f64, height: f64, colour: &str) {
        let size = format!("width='{:.1}' height='{height}'", right - left);
        self.body += &format!("<rect x='{left:.1}' y='{y}' {size} fill='{colour}'/>\n");
    }

    fn text(&mut self, x: f64, y: f64, attributes: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        self.body += &format!("<text x='{x:.1}' y='{y}' {attributes}>{text}</text>\n");
    }
}
