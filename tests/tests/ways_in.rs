//! With one way in broken, players meet by another, or the doctor names what is missing.

use std::{fs, path::Path, process::Command};

use serde_json::json;
use wuzi_tests::{Host, Lab, Player, Process, Server, Storage, poll, recipe};

const HOSTING: &str = "bot --games 1 --level 1";
const CHALLENGING: &str = "bot --games 1 --level 1 --challenge bo";
/// A library under which no UDP socket can be opened, as in some sandboxes.
const NO_UDP: &str = r#"#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
int socket(int domain, int type, int protocol) {
    if ((type & 15) == SOCK_DGRAM && (domain == AF_INET || domain == AF_INET6)) { errno = EACCES; return -1; }
    return syscall(SYS_socket, domain, type, protocol);
}"#;

fn office() -> (Lab, Host, Host) {
    let mut lab = Lab::default();
    let (ada, bo) = (lab.host("ada"), lab.host("bo"));
    (lab, ada, bo)
}

fn findings(doctor: &mut Command) -> serde_json::Value {
    Process::spawn(doctor).wait_for(|_| true)["findings"].clone()
}

fn wait_for_port(host: &Host, port: u16) {
    let listeners = || {
        host.command("ss").args(["-Hltun", &format!("sport = :{port}")]).output().unwrap().stdout
    };
    poll("a port to open", || (!listeners().is_empty()).then_some(()));
}

#[test]
#[ignore = "needs root and a C compiler"]
fn with_no_udp_socket_a_game_is_played_by_tcp() {
    let (_lab, ada, bo) = office();
    let [source, library] = ["c", "so"].map(|extension| ada.folder.with_extension(extension));
    fs::write(&source, NO_UDP).unwrap();
    ada.shell(&format!("cc -shared -fPIC -o {} {}", library.display(), source.display()));
    let without_udp = |arguments: &str| {
        let mut command = ada.wuzi(&format!("{arguments} --json --connect {}", bo.ip));
        command.env("LD_PRELOAD", &library);
        command
    };
    let mut host = bo.run(HOSTING);
    assert_eq!(findings(&mut without_udp("doctor")), json!(["no_udp"]));
    Process::spawn(&mut without_udp(CHALLENGING)).check_same_result(&mut host);
}

#[test]
#[ignore = "needs root"]
fn link_local_addresses_alone_are_one_finding() {
    let (_lab, ada, bo) = office();
    for (host, address) in [(&ada, "fe80::2"), (&bo, "fe80::3")] {
        host.shell(&format!("ip addr flush dev eth0; ip addr add {address}/64 dev eth0 nodad"));
    }
    let _bo = bo.run("bot");
    assert_eq!(ada.findings(""), json!(["link_local_only"]));
}

#[test]
#[ignore = "needs root"]
fn thirty_container_bridges_do_not_hide_the_lan() {
    let (_lab, ada, bo) = office();
    for host in [&ada, &bo] {
        host.shell(&format!(
            "ip addr flush dev eth0
             for n in $(seq 30); do
                 ip link add br-$n type bridge; ip link add veth$n type veth peer name inner$n
                 ip addr add 172.$((16 + n / 2)).$((n % 2 * 128)).1/17 dev br-$n
                 ip link set veth$n master br-$n up; ip link set inner$n up; ip link set br-$n up
             done
             ip link add link eth0 name lan index 500 type macvlan mode bridge
             ip addr add 192.168.7.{}/24 dev lan; ip link set lan up",
            host.ip.rsplit('.').next().unwrap()
        ));
    }
    ada.run(CHALLENGING).check_same_result(&mut bo.run(HOSTING));
}

#[test]
#[ignore = "needs root"]
fn a_copied_profile_is_named_and_gets_a_key_of_its_own() {
    let (_lab, ada, bo) = office();
    ada.run(CHALLENGING).check_same_result(&mut bo.run(HOSTING));
    bo.shell(&format!("rm -r {1}; cp -r {} {1}", ada.folder.display(), bo.folder.display()));
    let mut original = ada.run(CHALLENGING);
    assert_eq!(bo.findings(""), json!(["same_key"]));
    let copy = bo.run(HOSTING);
    for host in [&ada, &bo] {
        let log = || fs::read_to_string(host.folder.join("wuzi.log")).unwrap();
        poll("the warning", || log().contains("SameKey").then_some(()));
    }
    drop(copy);
    assert!(bo.run("profile new-key").exit_status().success());
    original.check_same_result(&mut bo.run(HOSTING));
    assert_eq!(fs::read_dir(bo.folder.join("games")).unwrap().count(), 2);
}

#[test]
#[ignore = "needs root"]
fn a_program_that_keeps_the_discovery_port_to_itself_is_named() {
    let (_lab, ada, _) = office();
    let hold = "$held = IO::Socket::INET->new(LocalPort => 5353, Proto => 'udp') or die; sleep";
    let _holder = Process::spawn(ada.command("perl").args(["-MIO::Socket::INET", "-e", hold]));
    wait_for_port(&ada, 5353);
    assert_eq!(ada.findings(""), json!(["port_in_use"]));
}

#[test]
#[ignore = "needs root"]
fn a_server_on_a_vpn_is_found_by_its_bare_address() {
    let ((_lab, ada, bo), storage) = (office(), Storage::sqlite());
    ada.shell("ip addr add 100.101.0.2/10 dev eth0");
    bo.shell("ip addr add 100.101.0.3/10 dev eth0");
    let _server = storage.serve_on(&bo);
    Process::spawn(&mut ada.online_bot("100.101.0.3", "")).event("ticket");
}

/// The manual's recipe, with only the certificate's folder changed.
struct Nginx(Process);

impl Nginx {
    fn start(host: &Host, folder: &Path) -> Self {
        let issued = rcgen::generate_simple_self_signed([host.ip.clone()]).unwrap();
        fs::write(folder.join("fullchain.pem"), issued.cert.pem()).unwrap();
        fs::write(folder.join("privkey.pem"), issued.signing_key.serialize_pem()).unwrap();
        let site = recipe("## Behind nginx", "nginx")
            .replace("/etc/letsencrypt/live/wuzi.example.org", folder.to_str().unwrap());
        let frame = format!(
            "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {site} }}"
        );
        fs::write(folder.join("nginx.conf"), frame).unwrap();
        let nginx = Process::spawn(
            host.command("nginx").args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder),
        );
        wait_for_port(host, 443);
        Self(nginx)
    }
}

#[test]
#[ignore = "needs root, nginx and tinyproxy"]
fn the_nginx_recipe_works_even_through_a_company_proxy() {
    let (mut lab, storage) = (Lab::default(), Storage::sqlite());
    let (public, gate, ada, bo) =
        (lab.host("public"), lab.host("gate"), lab.home("ada", true), lab.home("bo", true));
    let settings = recipe("## Behind nginx", "ini");
    let variables = settings.lines().filter_map(|line| line.split_once('='));
    let _server = Server::start(storage.command(|program| public.command(program)).envs(variables));
    let mut nginx = Nginx::start(&public, storage.folder());
    let (url, authority) =
        (format!("https://{}", public.ip), storage.folder().join("fullchain.pem"));

    let doctor = || ada.wuzi(&format!("doctor --json --server {url}"));
    let last_finding = |doctor: &mut Command| findings(doctor).as_array().unwrap().last().cloned();
    assert_eq!(last_finding(&mut doctor()), Some(json!("certificate")));
    let proxy = format!("http://{}:3128", gate.ip);
    assert_eq!(last_finding(doctor().env("HTTPS_PROXY", &proxy)), Some(json!("proxy")));

    let config = storage.folder().join("tinyproxy.conf");
    fs::write(&config, "Port 3128\nLogLevel Critical\n").unwrap();
    let _proxy = Process::spawn(gate.command("tinyproxy").arg("-dc").arg(config));
    wait_for_port(&gate, 3128);
    ada.block("tcp dport 443");
    let bot = |host: &Host| {
        let mut bot = host.online_bot(&url, "--games 1 --level 1");
        bot.env("SSL_CERT_FILE", &authority);
        bot
    };
    let mut through_proxy = Process::spawn(bot(&ada).env("HTTPS_PROXY", &proxy));
    assert!(
        through_proxy.check_same_result(&mut Process::spawn(&mut bot(&bo)))["ruled_by"].is_string()
    );

    let metrics = public.command("curl").args(["-s", "127.0.0.1:29480/metrics"]).output().unwrap();
    let metrics = String::from_utf8(metrics.stdout).unwrap();
    assert!(metrics.contains(r#"route="/v1/socket",status="101"} 2"#), "{metrics}");

    // Only if nginx says who is asking can a guesser be shut out and the owner let in.
    let log_in = |host: &Host, password: &str| {
        let mut curl = host.command("curl");
        curl.args([
            "-sko",
            "/dev/null",
            "-w",
            "%{http_code}",
            &format!("{url}/v1/sessions"),
            "--json",
        ]);
        String::from_utf8(
            curl.arg(json!({"username": "bo", "password": password}).to_string())
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert_eq!((0..11).map(|_| log_in(&gate, "a wrong guess")).collect::<Vec<_>>()[10], "429");
    assert!(log_in(&bo, Player::PASSWORD).starts_with('2'));
    assert!(nginx.0.is_running());
}
