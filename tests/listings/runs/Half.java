// -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m
public class Half {
    static final int MB = 1024 * 1024;
    public static void main(String[] args) {
        byte[] a = new byte[(int) (4.5 * MB)];
    }
}
