use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicU32, Ordering},
};

use tempfile::TempDir;

use crate::{Player, Process, browser_script, program};

/// A switch and the hosts plugged into it, all of them network namespaces.
pub struct Lab {
    prefix: String,
    folder: TempDir,
    hosts: Vec<Host>,
    switch: Host,
}

#[derive(Clone)]
pub struct Host {
    namespace: String,
    pub name: String,
    pub ip: String,
    pub folder: PathBuf,
}

impl Default for Lab {
    fn default() -> Self {
        static LABS: AtomicU32 = AtomicU32::new(0);
        let prefix =
            format!("wuzi-{}-{}", std::process::id(), LABS.fetch_add(1, Ordering::Relaxed));
        let folder = tempfile::tempdir().unwrap();
        let switch = Host::create(&prefix, "switch", "", &folder);
        switch.shell("ip link add br0 type bridge mcast_snooping 0; ip link set br0 up");
        Self { prefix, folder, hosts: Vec::new(), switch }
    }
}

impl Lab {
    /// A host on the switch. The first gets 10.77.0.2.
    pub fn host(&mut self, name: &str) -> Host {
        let host = self.create(name, &format!("10.77.0.{}", self.hosts.len() + 2));
        let Host { namespace, ip, .. } = &host;
        self.switch.shell(&format!(
            "ip link add to-{name} type veth peer name eth0 netns {namespace}; ip link set to-{name} master br0 up"
        ));
        host.shell(&format!("ip addr add {ip}/24 dev eth0; ip link set eth0 up"));
        host.wait_for_link();
        host
    }

    /// A host behind a router of its own that is on the switch. A symmetric NAT picks a random
    /// public port for each flow, which defeats hole punching.
    pub fn home(&mut self, name: &str, is_symmetric: bool) -> Host {
        let router = self.host(&format!("nat-{name}"));
        let subnet = format!("10.78.{}", self.hosts.len());
        let host = self.create(name, &format!("{subnet}.2"));
        let random = if is_symmetric { "random" } else { "" };
        router.shell(&format!(
            "ip link add lan type veth peer name eth0 netns {}; ip addr add {subnet}.1/24 dev lan
             ip link set lan up; echo 1 > /proc/sys/net/ipv4/ip_forward",
            host.namespace
        ));
        // Unless it is dropped, a peer's first packet leaves an entry that takes the public port.
        router.nft(&format!(
            "table ip nat {{
                chain post {{ type nat hook postrouting priority 100; oifname eth0 masquerade {random}; }}
                chain pass {{ type filter hook forward priority 0; iifname eth0 ct state new drop; }}
                chain self {{ type filter hook input priority 0; iifname eth0 ct state new drop; }}
            }}"
        ));
        host.shell(&format!("ip addr add {subnet}.2/24 dev eth0; ip link set eth0 up; ip route add default via {subnet}.1"));
        host.wait_for_link();
        host
    }

    fn create(&mut self, name: &str, ip: &str) -> Host {
        let host = Host::create(&self.prefix, name, ip, &self.folder);
        self.hosts.push(host.clone());
        host
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        for host in self.hosts.iter().chain([&self.switch]) {
            let _ = Command::new("ip").args(["netns", "del", &host.namespace]).status();
        }
    }
}

impl Host {
    fn create(prefix: &str, name: &str, ip: &str, folder: &TempDir) -> Self {
        let namespace = format!("{prefix}-{name}");
        let made = Command::new("ip").args(["netns", "add", &namespace]).status();
        assert!(made.is_ok_and(|status| status.success()), "namespaces need root and iproute2");
        let host =
            Self { namespace, name: name.into(), ip: ip.into(), folder: folder.path().join(name) };
        host.shell("ip link set lo up");
        host
    }

    fn wait_for_link(&self) {
        let state =
            || self.command("cat").arg("/sys/class/net/eth0/operstate").output().unwrap().stdout;
        crate::poll("the link to come up", || (state() == b"up\n").then_some(()));
    }

    pub fn command(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.namespace]).arg(program.into());
        // The machine's own proxy is out of a namespace's reach.
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command
    }

    #[track_caller]
    pub fn shell(&self, script: &str) {
        assert!(self.command("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
    }

    /// Drops the packets, in and out, that match an nftables expression.
    pub fn block(&self, packets: &str) {
        let chain = |hook| {
            format!("chain {hook} {{ type filter hook {hook} priority 0; {packets} drop; }}")
        };
        self.nft(&format!("table inet fault {{\n{}\n{}\n}}", chain("input"), chain("output")));
    }

    /// Loses this share of the packets that arrive.
    pub fn lose(&self, percent: u32) {
        let rule = format!("iifname eth0 numgen random mod 100 < {percent} drop");
        self.nft(&format!(
            "table inet fault {{\nchain input {{ type filter hook input priority 0; {rule}; }}\n}}"
        ));
    }

    pub fn mend(&self) {
        self.shell("nft delete table inet fault");
    }

    /// `wuzi` with this host's profile and name.
    pub fn wuzi(&self, arguments: &str) -> Command {
        self.wuzi_from(&program("wuzi"), arguments)
    }

    /// The same with another build of it.
    pub fn wuzi_from(&self, program: &Path, arguments: &str) -> Command {
        let mut command = self.command(program);
        command
            .args(arguments.split_whitespace())
            .args(["--name", &self.name, "--profile"])
            .arg(&self.folder);
        command
    }

    pub fn run(&self, arguments: &str) -> Process {
        Process::spawn(self.wuzi(arguments).arg("--json"))
    }

    /// Runs a script of `app/guests/browser`, which opens that link in Chromium.
    pub fn browse(&self, script: &str, link: &str) -> Process {
        Process::interactive(self.command("node").arg(browser_script(script)).arg(link))
    }

    /// A bot with an account under this host's name.
    pub fn online_bot(&self, server: &str, arguments: &str) -> Command {
        let account = format!("--server {server} --user {} --register", self.name);
        let mut command = self.wuzi(&format!("bot --json {account} {arguments}"));
        command.env("WUZI_PASSWORD", Player::PASSWORD);
        command
    }

    /// What a server on this host answers.
    pub fn page(&self, path: &str) -> String {
        let curl = self.command("curl").args(["-s", &format!("127.0.0.1:29480/{path}")]).output();
        String::from_utf8(curl.unwrap().stdout).unwrap()
    }

    pub fn findings(&self, arguments: &str) -> serde_json::Value {
        self.run(&format!("doctor {arguments}")).wait_for(|_| true)["findings"].clone()
    }

    fn nft(&self, rules: &str) {
        self.shell(&format!("nft -f - <<'END'\n{rules}\nEND"));
    }
}
