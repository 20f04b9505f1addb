"""Creates a DDS Security keystore with openssl, in the layout of `ros2 security`."""

from test_support.commands import run_command

OPENSSL_CONFIG = """
[ca]
default_ca = keystore
[keystore]
database = index.txt
certificate = ca.cert.pem
private_key = ca.key.pem
default_md = sha256
default_crl_days = 2
[req]
distinguished_name = name
[name]
[authority]
basicConstraints = critical, CA:true
"""

ALL_DOMAINS_XML = "<domains><id_range><min>0</min><max>230</max></id_range></domains>"

GOVERNANCE_XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<dds><domain_access_rules><domain_rule>
  {ALL_DOMAINS_XML}
  <allow_unauthenticated_participants>false</allow_unauthenticated_participants>
  <enable_join_access_control>true</enable_join_access_control>
  <discovery_protection_kind>ENCRYPT</discovery_protection_kind>
  <liveliness_protection_kind>ENCRYPT</liveliness_protection_kind>
  <rtps_protection_kind>SIGN</rtps_protection_kind>
  <topic_access_rules><topic_rule>
    <topic_expression>*</topic_expression>
    <enable_discovery_protection>true</enable_discovery_protection>
    <enable_liveliness_protection>true</enable_liveliness_protection>
    <enable_read_access_control>true</enable_read_access_control>
    <enable_write_access_control>true</enable_write_access_control>
    <metadata_protection_kind>ENCRYPT</metadata_protection_kind>
    <data_protection_kind>ENCRYPT</data_protection_kind>
  </topic_rule></topic_access_rules>
</domain_rule></domain_access_rules></dds>
"""

PERMISSIONS_TEMPLATE = f"""<?xml version="1.0" encoding="UTF-8"?>
<dds><permissions><grant name="{{name}}">
  <subject_name>CN={{name}}</subject_name>
  <validity>
    <not_before>2020-01-01T00:00:00</not_before><not_after>2100-01-01T00:00:00</not_after>
  </validity>
  <allow_rule>
    {ALL_DOMAINS_XML}
    <publish><topics><topic>*</topic></topics></publish>
    <subscribe><topics><topic>*</topic></topics></subscribe>
  </allow_rule>
  <default>DENY</default>
</grant></permissions></dds>
"""

KEY_OPTIONS = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes")


class Keystore:
    """Has one certificate authority, which signs both identities and permissions."""

    def __init__(self, directory):
        self.directory = directory
        self._ca_dir = directory / "authority"
        self._ca_dir.mkdir(parents=True)
        (self._ca_dir / "openssl.cnf").write_text(OPENSSL_CONFIG)
        (self._ca_dir / "index.txt").touch()
        self._run_openssl(
            *("req", "-config", "openssl.cnf", "-x509", "-extensions", "authority", *KEY_OPTIONS),
            *("-subj", "/CN=authority", "-keyout", "ca.key.pem", "-out", "ca.cert.pem"),
        )

    def _run_openssl(self, *arguments):
        run_command("openssl", *arguments, cwd=self._ca_dir)

    def _sign_document(self, document, path):
        (self._ca_dir / "document.xml").write_text(document)
        self._run_openssl(
            *("smime", "-sign", "-text", "-in", "document.xml", "-out", path),
            *("-signer", "ca.cert.pem", "-inkey", "ca.key.pem"),
        )

    def get_enclave_path(self, name):
        return self.directory / "enclaves" / name

    def add_enclave(self, name):
        """Creates the enclave /name, which may use every topic."""
        enclave_directory = self.get_enclave_path(name)
        enclave_directory.mkdir(parents=True)
        self._run_openssl(
            *("req", "-config", "openssl.cnf", *KEY_OPTIONS, "-subj", f"/CN={name}"),
            *("-keyout", enclave_directory / "key.pem", "-out", "request.pem"),
        )
        self._run_openssl(
            *("x509", "-req", "-in", "request.pem", "-out", enclave_directory / "cert.pem"),
            *("-CA", "ca.cert.pem", "-CAkey", "ca.key.pem", "-CAcreateserial"),
        )
        for link_name in ("identity_ca.cert.pem", "permissions_ca.cert.pem"):
            (enclave_directory / link_name).symlink_to(self._ca_dir / "ca.cert.pem")
        self._sign_document(GOVERNANCE_XML, enclave_directory / "governance.p7s")
        self._sign_document(
            PERMISSIONS_TEMPLATE.format(name=name), enclave_directory / "permissions.p7s"
        )

    def revoke_certificate(self, name):
        path = self.get_enclave_path(name) / "cert.pem"
        self._run_openssl("ca", "-config", "openssl.cnf", "-revoke", path)

    def write_revocation_list(self, name):
        """Writes a list of all revoked certificates into the enclave /name."""
        path = self.get_enclave_path(name) / "crl.pem"
        self._run_openssl("ca", "-config", "openssl.cnf", "-gencrl", "-out", path)
