//! Reads the state of one TCP socket's send queue from Linux, through sock_diag(7).
//!
//! That is a look-up in a hash table and needs no privilege, whereas `/proc/net/tcp` walks every socket on the machine.

use std::net::{IpAddr, SocketAddr};
use std::os::fd::OwnedFd;
use std::time::Duration;

/// The two endpoints of a TCP connection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Connection {
    pub client: SocketAddr,
    pub server: SocketAddr,
}

/// The state of the server's side of a connection.
#[derive(Clone, Copy, Debug)]
pub(super) struct SendQueue {
    /// The bytes that have been written but not acknowledged, including those that the kernel has yet to send.
    pub bytes_unacked: u64,
    /// The bytes that have been acknowledged since the connection began.
    pub bytes_acked: u64,
    /// The shortest round-trip time that the kernel has measured recently.
    pub min_rtt: Duration,
}

// These values come from linux/netlink.h, sock_diag.h, inet_diag.h and tcp.h.
const SOCK_DIAG_BY_FAMILY: u16 = 20;
const NLM_F_REQUEST: u16 = 1;
const AF_INET: u8 = 2;
const AF_INET6: u8 = 10;
const IPPROTO_TCP: u8 = 6;
const INET_DIAG_INFO: u16 = 2;
const INET_DIAG_NOCOOKIE: [u8; 8] = [0xff; 8];
const TCP_ESTABLISHED: u8 = 1;

/// The size of `nlmsghdr`.
const HEADER_SIZE: usize = 16;
/// The size of `nlmsghdr` followed by `inet_diag_req_v2`.
const REQUEST_SIZE: usize = HEADER_SIZE + 56;
/// The size of `inet_diag_msg`.
const MESSAGE_SIZE: usize = 72;
/// The size of `rtattr`, which holds an attribute's length and type. Attributes are aligned to this size too.
const ATTRIBUTE_HEADER_SIZE: usize = 4;
/// This leaves room for the message and its attributes, which take a few hundred bytes.
const MAX_REPLY_SIZE: usize = 1024;

// These are the offsets of fields in `nlmsghdr`.
const NLMSG_LEN: usize = 0;
const NLMSG_TYPE: usize = 4;
const NLMSG_FLAGS: usize = 6;
// These are the offsets of the fields of `inet_diag_req_v2`, from the start of the request.
const SDIAG_FAMILY: usize = HEADER_SIZE;
const SDIAG_PROTOCOL: usize = HEADER_SIZE + 1;
const IDIAG_EXT: usize = HEADER_SIZE + 2;
const IDIAG_STATES: usize = HEADER_SIZE + 4;
const IDIAG_SPORT: usize = HEADER_SIZE + 8;
const IDIAG_DPORT: usize = HEADER_SIZE + 10;
const IDIAG_SRC: usize = HEADER_SIZE + 12;
const IDIAG_DST: usize = HEADER_SIZE + 28;
const IDIAG_COOKIE: usize = HEADER_SIZE + 48;
// These are the offsets of fields in `inet_diag_msg` and `tcp_info`.
const IDIAG_STATE: usize = 1;
const IDIAG_WQUEUE: usize = 60;
const TCPI_BYTES_ACKED: usize = 120;
const TCPI_MIN_RTT: usize = 148;

/// A netlink socket for asking the kernel about other sockets.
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

    /// Returns `None` if the connection has closed, or is not on this machine.
    pub fn send_queue(&self, connection: Connection) -> Option<SendQueue> {
        // The kernel has queued its reply by the time the write returns.
        rustix::io::write(&self.0, &encode_request(connection)).ok()?;
        let mut reply = [0; MAX_REPLY_SIZE];
        let length = rustix::io::read(&self.0, &mut reply).ok()?;
        parse_reply(&reply[..length])
    }
}

fn encode_request(Connection { client, server }: Connection) -> [u8; REQUEST_SIZE] {
    let mut request = [0; REQUEST_SIZE];
    let mut put = |offset: usize, bytes: &[u8]| request[offset..][..bytes.len()].copy_from_slice(bytes);
    put(NLMSG_LEN, &(REQUEST_SIZE as u32).to_ne_bytes());
    put(NLMSG_TYPE, &SOCK_DIAG_BY_FAMILY.to_ne_bytes());
    put(NLMSG_FLAGS, &NLM_F_REQUEST.to_ne_bytes());
    put(SDIAG_FAMILY, &[if server.is_ipv4() { AF_INET } else { AF_INET6 }]);
    put(SDIAG_PROTOCOL, &[IPPROTO_TCP]);
    put(IDIAG_EXT, &[1 << (INET_DIAG_INFO - 1)]);
    put(IDIAG_STATES, &(1u32 << TCP_ESTABLISHED).to_ne_bytes());
    for (endpoint, port_offset, address_offset) in [(server, IDIAG_SPORT, IDIAG_SRC), (client, IDIAG_DPORT, IDIAG_DST)]
    {
        put(port_offset, &endpoint.port().to_be_bytes());
        match endpoint.ip() {
            IpAddr::V4(address) => put(address_offset, &address.octets()),
            IpAddr::V6(address) => put(address_offset, &address.octets()),
        }
    }
    put(IDIAG_COOKIE, &INET_DIAG_NOCOOKIE);
    request
}

fn parse_reply(reply: &[u8]) -> Option<SendQueue> {
    let message = reply.get(HEADER_SIZE..)?;
    let message_type = u16::from_ne_bytes(field(reply, NLMSG_TYPE)?);
    // When asked about a connection that has closed, the kernel describes the socket that listens on its port.
    if message_type != SOCK_DIAG_BY_FAMILY || field(message, IDIAG_STATE)? != [TCP_ESTABLISHED] {
        return None;
    }
    let tcp_info = find_attribute(message.get(MESSAGE_SIZE..)?, INET_DIAG_INFO)?;
    Some(SendQueue {
        bytes_unacked: u32::from_ne_bytes(field(message, IDIAG_WQUEUE)?).into(),
        bytes_acked: u64::from_ne_bytes(field(tcp_info, TCPI_BYTES_ACKED)?),
        min_rtt: Duration::from_micros(u32::from_ne_bytes(field(tcp_info, TCPI_MIN_RTT)?).into()),
    })
}

/// Returns the payload of the first netlink attribute of a type.
fn find_attribute(mut attributes: &[u8], wanted_type: u16) -> Option<&[u8]> {
    loop {
        let length = usize::from(u16::from_ne_bytes(field(attributes, 0)?));
        let attribute_type = u16::from_ne_bytes(field(attributes, 2)?);
        let payload = attributes.get(ATTRIBUTE_HEADER_SIZE..length)?;
        if attribute_type == wanted_type {
            return Some(payload);
        }
        attributes = attributes.get(length.next_multiple_of(ATTRIBUTE_HEADER_SIZE)..)?;
    }
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    use super::*;

    /// The expected bytes follow the order of the fields in `inet_diag_req_v2` and `inet_diag_sockid`.
    #[test]
    fn a_request_over_ipv6_has_the_family_and_both_whole_addresses() {
        let client = "[2001:db8::7]:50000".parse().unwrap();
        let server = "[2001:db8::1]:22".parse().unwrap();
        let address = |last: u8| [0x20, 0x01, 0x0d, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, last];
        let ports = [0, 22, 0xc3, 0x50];
        let interface = [0; 4];
        let cookie = [0xff; 8];
        let fields = [&[10, 6, 2, 0][..], &2u32.to_ne_bytes(), &ports, &address(1), &address(7), &interface, &cookie];
        assert_eq!(encode_request(Connection { client, server })[HEADER_SIZE..], fields.concat());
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
        let queue = readings.find(|queue| queue.bytes_unacked + queue.bytes_acked == written as u64).unwrap();
        assert!(
            queue.bytes_unacked > 0 && queue.bytes_acked > 0 && queue.min_rtt < Duration::from_secs(1),
            "{queue:?}"
        );
        assert_eq!(allocation_counter::measure(|| assert!(kernel.send_queue(connection).is_some())).count_total, 0);

        let never_made = Connection { client: "127.0.0.1:0".parse().unwrap(), ..connection };
        assert!(kernel.send_queue(never_made).is_none());
        stream.shutdown(std::net::Shutdown::Both).unwrap();
        assert!(kernel.send_queue(connection).is_none());
        drop(unread);
    }
}
