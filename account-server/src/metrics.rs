use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    pub requests: Family<Labels, Counter>,
    pub request_seconds: Histogram,
    pub circuits: Gauge,
    pub sockets: Gauge,
    pub players_online: Gauge,
    pub tickets_waiting: Gauge,
    pub games_in_progress: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("wuzi");
        let mut gauge = |name, help| {
            let gauge = Gauge::default();
            registry.register(name, help, gauge.clone());
            gauge
        };
        let circuits = gauge("relay_circuits", "Relayed links open in this process");
        let sockets = gauge("sockets", "Apps connected to this process");
        let players_online = gauge("players_online", "Accounts heard from in the last minute");
        let tickets_waiting = gauge("tickets_waiting", "Tickets in the queue");
        let games_in_progress = gauge("games_in_progress", "Matches with no ruling yet");
        let requests = Family::default();
        registry.register("requests", "Requests by route and status", requests.clone());
        let request_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        registry.register(
            "request_seconds",
            "Time to answer all but long polls",
            request_seconds.clone(),
        );
        Self {
            registry,
            requests,
            request_seconds,
            circuits,
            sockets,
            players_online,
            tickets_waiting,
            games_in_progress,
        }
    }

    pub fn text(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        encode(&mut text, &self.registry).map(|()| text)
    }
}
