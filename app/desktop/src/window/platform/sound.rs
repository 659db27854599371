//! Short sounds, synthesised here. With no audio device, playing one does nothing.

use std::f32::consts::TAU;

const RATE: usize = 44_100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::window) enum Sound {
    Stone,
    LowTime,
    Challenge,
    Loss,
    Draw,
    Win,
}

/// A struck tone: when it starts in seconds, its pitch in hertz, and how fast it dies away.
type Strike = (f32, f32, f32);

impl Sound {
    fn strikes(self) -> &'static [Strike] {
        match self {
            // Partials that are no multiples of each other sound like stone on wood.
            Self::Stone => &[(0.0, 410.0, 70.0), (0.0, 1130.0, 110.0), (0.0, 2470.0, 190.0)],
            Self::LowTime => &[(0.0, 988.0, 25.0), (0.16, 988.0, 25.0), (0.32, 988.0, 25.0)],
            Self::Challenge => &[(0.0, 659.0, 9.0), (0.14, 880.0, 7.0)],
            // The results are phrases in a pentatonic scale: falling, level and rising.
            Self::Loss => &[(0.0, 440.0, 8.0), (0.18, 392.0, 8.0), (0.36, 294.0, 6.0)],
            Self::Draw => &[(0.0, 440.0, 8.0), (0.2, 440.0, 6.0)],
            Self::Win => {
                &[(0.0, 523.0, 8.0), (0.12, 659.0, 8.0), (0.24, 784.0, 8.0), (0.36, 1047.0, 6.0)]
            }
        }
    }

    fn samples(self) -> Vec<f32> {
        const ATTACK_SECONDS: f32 = 0.001;
        // By then a strike has fallen to a thousandth.
        let end = |&(start, _, decay): &Strike| start + 7.0 / decay;
        let seconds = self.strikes().iter().map(end).fold(0.0, f32::max);
        let sample = |index| {
            let strikes = self.strikes().iter().map(|&(start, pitch, decay)| {
                let time = (index as f32 / RATE as f32 - start).max(0.0);
                (time / ATTACK_SECONDS).min(1.0)
                    * (-decay * time).exp()
                    * (TAU * pitch * time).sin()
            });
            0.25 * strikes.sum::<f32>()
        };
        (0..(seconds * RATE as f32) as usize).map(sample).collect()
    }

    pub(in crate::window) fn play(self) {
        let _ = std::thread::Builder::new().spawn(move || emit(self.samples()));
    }
}

/// Audio crates need ALSA's headers to build, so Linux uses the players that its desktops have.
#[cfg(target_os = "linux")]
fn emit(samples: Vec<f32>) {
    use std::{
        io::Write,
        process::{Command, Stdio},
    };

    let bytes: Vec<u8> =
        samples.into_iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes()).collect();
    let players = [
        ("pacat", ["--raw", "--format=s16le", "--channels=1"]),
        ("aplay", ["--file-type=raw", "--format=S16_LE", "--channels=1"]),
    ];
    let _ = players.into_iter().find(|(player, format)| {
        let mut command = Command::new(player);
        command.args(format).arg(format!("--rate={RATE}"));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().is_ok_and(|mut child| {
            child.stdin.take().into_iter().for_each(|mut pipe| _ = pipe.write_all(&bytes));
            child.wait().is_ok_and(|status| status.success())
        })
    });
}

#[cfg(not(target_os = "linux"))]
fn emit(samples: Vec<f32>) {
    let length = std::time::Duration::from_secs_f32(samples.len() as f32 / RATE as f32 + 0.2);
    let format = tinyaudio::OutputDeviceParameters {
        sample_rate: RATE,
        channels_count: 1,
        channel_sample_count: RATE / 50,
    };
    let mut samples = samples.into_iter();
    let fill = move |buffer: &mut [f32]| buffer.fill_with(|| samples.next().unwrap_or(0.0));
    if let Ok(_playing) = tinyaudio::run_output_device(format, fill) {
        std::thread::sleep(length);
    }
}

#[cfg(test)]
mod tests {
    use super::{Sound::*, *};

    #[test]
    fn each_sound_is_short_audible_unclipped_and_ends_in_silence() {
        for sound in [Stone, LowTime, Challenge, Loss, Draw, Win] {
            let samples = sound.samples();
            let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
            assert!((0.1..1.0).contains(&peak) && samples.len() < 2 * RATE, "{sound:?}");
            assert!(samples[samples.len() - 1].abs() < 0.002, "{sound:?}");
        }
    }
}
