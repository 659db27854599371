//! `wuzi FILE` hands its file to the window that is already running, over loopback. The port and a
//! password are in a file that only the profile's owner can read.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    time::Duration,
};

use wuzi_client::Profile;

const PATIENCE: Duration = Duration::from_secs(2);
const MAX_REQUEST_BYTES: u64 = 16 * 1024;
const TAKEN: &[u8; 5] = b"taken";

pub(in crate::window) fn listen(
    profile: &Profile,
    open: impl Fn(PathBuf) + Send + 'static,
) -> io::Result<()> {
    let (listener, password) =
        (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, rand::random::<u128>().to_string());
    profile.leave_note(&format!("{} {password}", listener.local_addr()?.port()))?;
    let serve = move |mut stream: TcpStream| -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut line = String::new();
        BufReader::new((&stream).take(MAX_REQUEST_BYTES)).read_line(&mut line)?;
        let (given, file): (String, std::ffi::OsString) = serde_json::from_str(&line)?;
        if given == password {
            open(file.into());
            stream.write_all(TAKEN)?;
        }
        Ok(())
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = serve(stream)));
    Ok(())
}

/// Says whether a window took the file.
pub(in crate::window) fn send(root: Option<&Path>, file: &Path) -> bool {
    let attempt = || {
        let note = Profile::holders_note(root)?;
        let (port, password) = note.split_once(' ')?;
        let mut stream =
            TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port.parse().ok()?).into(), PATIENCE)
                .ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        writeln!(
            stream,
            "{}",
            serde_json::json!([password, std::path::absolute(file).ok()?.as_os_str()])
        )
        .ok()?;
        let mut answer = [0; TAKEN.len()];
        stream.read_exact(&mut answer).ok().map(|()| answer == *TAKEN)
    };
    attempt() == Some(true)
}
