//! Asks Linux about one TCP socket, by sock_diag(7). That is a look-up in a hash table and needs no privilege, whereas
//! `/proc/net/tcp` walks every socket on the machine.

use std::net::{IpAddr, SocketAddr};
use std::os::fd::OwnedFd;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Connection {
    pub client: SocketAddr,
    pub server: SocketAddr,
}

/// The server's side of a connection.
#[derive(Clone, Copy, Debug)]
pub(super) struct SendQueue {
    /// Bytes not yet acknowledged, whether sent or not.
    pub queued: u64,
    /// Bytes acknowledged since the connection began.
    pub acked: u64,
    pub least_round_trip: Duration,
}

// From linux/netlink.h, sock_diag.h, inet_diag.h and tcp.h.
const SOCK_DIAG_BY_FAMILY: u16 = 20;
const NLM_F_REQUEST: u16 = 1;
const AF_INET: u8 = 2;
const AF_INET6: u8 = 10;
const IPPROTO_TCP: u8 = 6;
const INET_DIAG_INFO: u16 = 2;
const TCP_ESTABLISHED: u8 = 1;
/// The sizes of `nlmsghdr`, of that with `inet_diag_req_v2`, and of `inet_diag_msg`.
const HEADER: usize = 16;
const REQUEST: usize = HEADER + 56;
const MESSAGE: usize = 72;
/// Offsets in `inet_diag_msg` and `tcp_info`.
const IDIAG_STATE: usize = 1;
const IDIAG_WQUEUE: usize = 60;
const TCPI_BYTES_ACKED: usize = 120;
const TCPI_MIN_RTT: usize = 148;

pub(super) struct SockDiag(OwnedFd);

impl SockDiag {
    #[cfg(target_os = "linux")]
    pub fn open() -> Option<Self> {
        use rustix::net::{AddressFamily, SocketFlags, SocketType, netlink, socket_with};
        let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        socket_with(AddressFamily::NETLINK, SocketType::DGRAM, flags, Some(netlink::SOCK_DIAG)).ok().map(Self)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn open() -> Option<Self> {
        None
    }

    /// Nothing if the connection has closed, or is not on this machine.
    pub fn send_queue(&self, connection: Connection) -> Option<SendQueue> {
        // The kernel has queued its reply by the time that the write returns.
        rustix::io::write(&self.0, &request(connection)).ok()?;
        let mut reply = [0; 1024];
        let length = rustix::io::read(&self.0, &mut reply).ok()?;
        parse(&reply[..length])
    }
}

fn request(Connection { client, server }: Connection) -> [u8; REQUEST] {
    let mut request = [0; REQUEST];
    let mut put = |at: usize, bytes: &[u8]| request[at..][..bytes.len()].copy_from_slice(bytes);
    put(0, &(REQUEST as u32).to_ne_bytes());
    put(4, &SOCK_DIAG_BY_FAMILY.to_ne_bytes());
    put(6, &NLM_F_REQUEST.to_ne_bytes());
    put(HEADER, &[if server.is_ipv4() { AF_INET } else { AF_INET6 }, IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1)]);
    put(HEADER + 4, &(1u32 << TCP_ESTABLISHED).to_ne_bytes());
    for (end, port_at, address_at) in [(server, HEADER + 8, HEADER + 12), (client, HEADER + 10, HEADER + 28)] {
        put(port_at, &end.port().to_be_bytes());
        match end.ip() {
            IpAddr::V4(address) => put(address_at, &address.octets()),
            IpAddr::V6(address) => put(address_at, &address.octets()),
        }
    }
    // INET_DIAG_NOCOOKIE
    put(HEADER + 48, &[0xff; 8]);
    request
}

fn parse(reply: &[u8]) -> Option<SendQueue> {
    let message = reply.get(HEADER..)?;
    // Asked for a connection that has gone, the kernel answers with the socket that listens on its port.
    if u16::from_ne_bytes(field(reply, 4)?) != SOCK_DIAG_BY_FAMILY || field(message, IDIAG_STATE)? != [TCP_ESTABLISHED]
    {
        return None;
    }
    let mut attributes = message.get(MESSAGE..)?;
    let info = loop {
        let length = usize::from(u16::from_ne_bytes(field(attributes, 0)?));
        let payload = attributes.get(4..length)?;
        if u16::from_ne_bytes(field(attributes, 2)?) == INET_DIAG_INFO {
            break payload;
        }
        attributes = attributes.get(length.next_multiple_of(4)..)?;
    };
    Some(SendQueue {
        queued: u32::from_ne_bytes(field(message, IDIAG_WQUEUE)?).into(),
        acked: u64::from_ne_bytes(field(info, TCPI_BYTES_ACKED)?),
        least_round_trip: Duration::from_micros(u32::from_ne_bytes(field(info, TCPI_MIN_RTT)?).into()),
    })
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    use super::*;

    /// By the order of the fields in `inet_diag_req_v2` and `inet_diag_sockid`.
    #[test]
    fn a_request_over_ipv6_has_the_family_and_both_whole_addresses() {
        let (client, server) = ("[2001:db8::7]:50000".parse().unwrap(), "[2001:db8::1]:22".parse().unwrap());
        let address = |last: u8| [0x20, 0x01, 0x0d, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, last];
        let (ports, interface, cookie) = ([0, 22, 0xc3, 0x50], [0; 4], [0xff; 8]);
        let fields = [&[10, 6, 2, 0][..], &2u32.to_ne_bytes(), &ports, &address(1), &address(7), &interface, &cookie];
        assert_eq!(request(Connection { client, server })[HEADER..], fields.concat());
    }

    #[test]
    fn every_byte_written_is_queued_or_acknowledged_until_the_connection_closes() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let unread = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (mut stream, client) = listener.accept().unwrap();
        let connection = Connection { client, server: listener.local_addr().unwrap() };
        stream.set_nonblocking(true).unwrap();
        let written: usize = std::iter::from_fn(|| stream.write(&[0; 1 << 16]).ok()).sum();

        let kernel = SockDiag::open().unwrap();
        // An acknowledgement may come between the kernel's reading of one count and of the other.
        let mut readings = (0..100).map(|_| kernel.send_queue(connection).unwrap());
        let queue = readings.find(|queue| queue.queued + queue.acked == written as u64).unwrap();
        assert!(queue.queued > 0 && queue.acked > 0 && queue.least_round_trip < Duration::from_secs(1), "{queue:?}");
        assert_eq!(allocation_counter::measure(|| assert!(kernel.send_queue(connection).is_some())).count_total, 0);

        let never_made = Connection { client: "127.0.0.1:0".parse().unwrap(), ..connection };
        assert!(kernel.send_queue(never_made).is_none());
        stream.shutdown(std::net::Shutdown::Both).unwrap();
        assert!(kernel.send_queue(connection).is_none());
        drop(unread);
    }
}
