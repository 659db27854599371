use std::net::TcpStream;

use tungstenite::{WebSocket, client::IntoClientRequest};

use crate::driver::{Window, desk};

/// Asks to come in, as the page does. Gives nothing if the link is refused.
fn knock(link: &str, name: &str) -> Option<WebSocket<TcpStream>> {
    let (address, secret) = link.strip_prefix("http://")?.split_once('/')?;
    let token = wuzi_protocol::Nonce(rand::random());
    let url = format!("ws://{address}/guest/socket?secret={secret}&token={token}");
    let mut request = url.into_client_request().unwrap();
    request.headers_mut().insert("origin", format!("http://{address}").parse().unwrap());
    let (mut socket, _) = tungstenite::client(request, TcpStream::connect(address).ok()?).ok()?;
    socket.send(serde_json::json!({ "knock": name }).to_string().into()).unwrap();
    Some(socket)
}

fn link(window: &Window, other_than: &str) -> String {
    window.until("a link", || {
        let link = window.find("Link").accessible_value()?;
        (link.starts_with("http://127.") && link != other_than).then(|| link.into())
    })
}

#[test]
fn the_host_admits_a_guest_renews_the_link_removes_them_and_stops() {
    let (_desk, ada) = (desk(), Window::open("ada"));
    ada.click("Invite a phone");
    let first = link(&ada, "");
    ada.click("Done");
    let _kiwi = knock(&first, "kiwi").unwrap();
    ada.see("kiwi asks to come in: number ");
    ada.click("Admit kiwi");
    ada.see("guest of ada");

    let ada = ada.restart(|_| ());
    ada.click("Phones: 0");
    assert_eq!(link(&ada, ""), first);
    ada.click("Renew the link");
    ada.click("Yes, renew");
    let second = link(&ada, &first);
    assert!(knock(&first, "plum").is_none());
    ada.see("Remove kiwi");
    ada.click("Remove kiwi");
    ada.click("Yes, remove");
    ada.find("Renew the link");
    ada.see_gone("Remove kiwi");

    ada.click("Admit everybody");
    let _plum = knock(&second, "plum").unwrap();
    ada.find("Remove plum");
    ada.click("Stop hosting");
    ada.find("Invite a phone");
    ada.until("the port to close", || knock(&second, "fig").is_none().then_some(()));
}
